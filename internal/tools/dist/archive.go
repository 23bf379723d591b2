package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"strings"
	"time"
)

// packedAt is every member's time, which keeps the archives reproducible.
func packedAt() time.Time { return time.Date(2020, time.January, 1, 0, 0, 0, 0, time.UTC) }

func tarGz(members []member) ([]byte, error) {
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressor)
	var err error
	add := func(kind byte, m member) {
		header := &tar.Header{Typeflag: kind, Name: m.name, Mode: m.mode, Size: int64(len(m.data)), ModTime: packedAt(), Uname: "root", Gname: "root"}
		headerErr := archive.WriteHeader(header)
		_, dataErr := archive.Write(m.data)
		err = errors.Join(err, headerErr, dataErr)
	}
	listed := map[string]bool{}
	for _, m := range members {
		// dpkg makes no folder that the archive does not list.
		parts, folder := strings.SplitAfter(m.name, "/"), ""
		for _, part := range parts[:len(parts)-1] {
			if folder += part; !listed[folder] {
				listed[folder] = true
				add(tar.TypeDir, member{name: folder, mode: 0o755})
			}
		}
		add(tar.TypeReg, m)
	}
	err = errors.Join(err, archive.Close(), compressor.Close())
	return packed.Bytes(), err
}

func zipped(members []member) ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, m := range members {
		header := &zip.FileHeader{Name: m.name, Method: zip.Deflate, Modified: packedAt()}
		header.SetMode(fs.FileMode(m.mode))
		writer, err := archive.CreateHeader(header)
		if err == nil {
			_, err = writer.Write(m.data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}
