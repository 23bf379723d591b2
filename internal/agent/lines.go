package agent

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
	"sync"
	"unsafe"
)

const (
	maxLine   = 64 << 20 // a longer transcript line is skipped
	chunkSize = 32 << 10
	// LineHead is enough of a line to tell what kind it is.
	LineHead = 512
)

// eachLineBackward visits the lines between two offsets, last first, until
// visit returns false. A line past the limit is visited as "", and so is a long
// one whose head skim, if given, finds of no interest.
func eachLineBackward(file io.ReaderAt, from, to int64, skim func(head string) bool, visit func(line string, start int64) bool) error {
	chunk := make([]byte, min(chunkSize, to-from))
	lineEnd := to
	emit := func(start int64, inChunk []byte) (more bool, err error) {
		var line string
		length := lineEnd - start
		switch {
		case length == 0:
			return true, nil
		case length <= int64(len(inChunk)):
			line = string(inChunk[:length])
		case length > chunkSize && skim != nil && skim(readHead(file, start)):
		case length <= maxLine:
			whole := make([]byte, length)
			if _, err := file.ReadAt(whole, start); err != nil {
				return false, err
			}
			line = unsafe.String(&whole[0], len(whole)) // never written again; a copy would double the cost
		}
		return visit(line, start), nil
	}
	for end := to; end > from; {
		begin := max(from, end-chunkSize)
		window := chunk[:end-begin]
		if _, err := file.ReadAt(window, begin); err != nil {
			return err
		}
		for at := lastNewline(window); at >= 0; at = lastNewline(window[:at]) {
			if more, err := emit(begin+int64(at)+1, window[at+1:]); !more {
				return err
			}
			lineEnd = begin + int64(at)
		}
		if begin == from {
			_, err := emit(from, window)
			return err
		}
		if lineEnd-begin > 2*maxLine {
			return nil // no transcript; do not walk the whole file for a line break
		}
		end = begin
	}
	return nil
}

func readHead(file io.ReaderAt, start int64) string {
	head := make([]byte, LineHead)
	read, _ := file.ReadAt(head, start)
	return string(head[:read])
}

// lastNewline leans on IndexByte, which is vectorised where LastIndexByte is not.
func lastNewline(data []byte) int {
	if bytes.IndexByte(data, '\n') < 0 {
		return -1
	}
	for end := len(data); end > 0; {
		begin := max(end-512, 0)
		if bytes.IndexByte(data[begin:end], '\n') >= 0 {
			return begin + bytes.LastIndexByte(data[begin:end], '\n')
		}
		end = begin
	}
	return -1
}

// lineReaders are used again, as a search reads thousands of files that are smaller than the buffer.
var lineReaders sync.Pool

// eachLine visits a stream's lines and counts those skipped for their length.
func eachLine(stream io.Reader, visit func(line string)) (skipped int, err error) {
	reader, isUsed := lineReaders.Get().(*bufio.Reader)
	if !isUsed {
		reader = bufio.NewReaderSize(nil, 1<<20)
	}
	defer lineReaders.Put(reader)
	reader.Reset(stream)
	for {
		part, err := reader.ReadSlice('\n')
		var long []string
		length := len(part)
		for errors.Is(err, bufio.ErrBufferFull) {
			long = append(long, string(part))
			if length > maxLine {
				long = nil
			}
			part, err = reader.ReadSlice('\n')
			length += len(part)
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return skipped, err
		}
		switch {
		case length > maxLine+1 || (length > maxLine && err != nil): // the line break does not count
			skipped++
		case long != nil:
			visit(strings.Join(append(long, string(part)), ""))
		case length > 0:
			visit(string(part))
		}
		if err != nil {
			return skipped, nil
		}
	}
}
