package git

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// StoreCleaned stores what their clean filters make of some files, and returns the blob ids.
func (r Repo) StoreCleaned(paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	var input strings.Builder
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	for _, path := range paths {
		// The command has no -z, but reads C-quoted names.
		input.WriteString(`"` + quote.Replace(path) + "\"\n")
	}
	output, err := r.WithoutAutoCRLF().Feed(input.String(), "hash-object", "--stdin-paths", "-w")
	ids := strings.Fields(output)
	if err == nil && len(ids) != len(paths) {
		err = fmt.Errorf("git hash-object named %d of %d files", len(ids), len(paths))
	}
	return ids, err
}

// Sizes returns each object's size, or -1 for one that is missing.
func (r Repo) Sizes(ids []string) ([]int64, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	output, err := r.Feed(strings.Join(ids, "\n")+"\n", "cat-file", "--batch-check=%(objectsize)", "--buffer")
	var sizes []int64
	for line := range strings.SplitSeq(output, "\n") {
		size, parseErr := strconv.ParseInt(line, 10, 64)
		if parseErr != nil {
			size = -1
		}
		sizes = append(sizes, size)
	}
	if err == nil && len(sizes) != len(ids) {
		err = fmt.Errorf("git cat-file sized %d of %d objects", len(sizes), len(ids))
	}
	return sizes, err
}

// EachBlob streams the blobs' exact bytes to visit, in order, and passes over
// any that is missing. A blob that is cut short gives its reader an error.
func (r Repo) EachBlob(ids []string, visit func(i int, content io.Reader) error) error {
	if len(ids) == 0 {
		return nil
	}
	reader, writer := io.Pipe()
	defer func() { _ = reader.Close() }()
	go func() {
		writer.CloseWithError(r.stream(strings.NewReader(strings.Join(ids, "\n")+"\n"), writer, "cat-file", "--batch"))
	}()
	output := bufio.NewReader(reader)
	for i, id := range ids {
		header, err := output.ReadString('\n')
		if err != nil {
			return fmt.Errorf("cannot read object %s: %w", Short(id), err)
		}
		if header == id+" missing\n" {
			continue
		}
		size, err := strconv.ParseInt(strings.TrimSpace(strings.TrimPrefix(header, id+" blob ")), 10, 64)
		if err != nil {
			return fmt.Errorf("git cat-file: %s", strings.TrimSpace(header))
		}
		content := &exactReader{output, size}
		if err := visit(i, content); err != nil {
			return err
		}
		if _, err := output.Discard(int(content.left) + 1); err != nil {
			return err
		}
	}
	return nil
}

type exactReader struct {
	from io.Reader
	left int64
}

func (e *exactReader) Read(buffer []byte) (int, error) {
	if e.left == 0 {
		return 0, io.EOF
	}
	read, err := e.from.Read(buffer[:min(int64(len(buffer)), e.left)])
	if e.left -= int64(read); errors.Is(err, io.EOF) && e.left > 0 {
		err = io.ErrUnexpectedEOF
	}
	return read, err
}
