package agent

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"io"
	"sync"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// asLines undoes how a transcript is kept, so that it is one JSON object on each line of UTF-8.
// release is to be called when it has been read.
func asLines(adapters []Adapter, file io.Reader) (lines io.Reader, release func(), err error) {
	file, release, err = decompressed(file)
	if err != nil {
		return nil, nil, err
	}
	// A redirect in Windows PowerShell saves UTF-16.
	buffered := bufio.NewReader(file)
	if mark, _ := buffered.Peek(1); len(mark) == 1 && mark[0] >= 0xef {
		buffered = bufio.NewReader(transform.NewReader(buffered, unicode.BOMOverride(transform.Nop)))
	}
	head, _ := buffered.Peek(LineHead) // an error comes again with the first read
	for _, adapter := range adapters {
		if lines := adapter.Unpack(string(head), buffered); lines != nil {
			return lines, release, nil
		}
	}
	return buffered, release, nil
}

// zstdDecoders are used again, as each holds megabytes and a search opens thousands of files.
var zstdDecoders sync.Pool

func decompressed(file io.Reader) (content io.Reader, release func(), err error) {
	const gzipMagic, zstdMagic = "\x1f\x8b", "\x28\xb5\x2f\xfd"
	buffered := bufio.NewReader(file)
	magic, _ := buffered.Peek(len(zstdMagic))
	switch {
	case bytes.HasPrefix(magic, []byte(gzipMagic)):
		content, err = gzip.NewReader(buffered)
		return content, func() {}, err
	case string(magic) == zstdMagic:
		return unzstd(buffered)
	default:
		return buffered, func() {}, nil
	}
}

func unzstd(file io.Reader) (content io.Reader, release func(), err error) {
	const largestWindow = 128 << 20 // also the zstd program's limit
	decoder, isUsed := zstdDecoders.Get().(*zstd.Decoder)
	if !isUsed {
		// A decoder that works alone starts no goroutine, and so needs no closing.
		decoder, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow))
		if err != nil {
			return nil, nil, err
		}
	}
	return decoder, func() { zstdDecoders.Put(decoder) }, decoder.Reset(file)
}
