package git

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Comparison is two sets of files. Their contents are named by any ids that a BlobSource knows.
type Comparison struct{ Before, After []ComparedFile }

// ComparedFile is one file on one side of a Comparison.
type ComparedFile struct {
	Path string
	Entry
}

// BlobSource calls visit with the content of each id.
type BlobSource = func(ids []string, visit func(at int, content io.Reader) error) error

// Patches gives each comparison's unified diff in turn, as Patch would. It starts three
// processes however many there are, and holds one blob or one diff at a time.
func Patches(scratch string, comparisons []Comparison, source BlobSource, visit func(at int, patch string)) error {
	repo := inScratch(scratch).withConfig("core.compression=0", "core.ignoreCase=false", "core.quotePath=false",
		"core.packedGitWindowSize=8m", "core.packedGitLimit=32m", "core.fsync=none")
	if _, err := repo.Run("init", "--quiet", "--bare", "--template="); err != nil {
		return err
	}
	stream, feed := io.Pipe()
	written := make(chan error, 1)
	go func() {
		err := writeComparisons(feed, comparisons, source)
		_ = feed.Close()
		written <- err
	}()
	var commits bytes.Buffer
	err := repo.stream(stream, &commits, "fast-import", "--quiet", "--depth=0")
	_ = stream.Close()
	if failure := <-written; failure != nil && !errors.Is(failure, io.ErrClosedPipe) {
		return failure
	}
	if err != nil {
		return err
	}
	patches := &patchSplitter{visit: visit}
	err = repo.stream(&commits, patches, "diff-tree", "--stdin", "--always", "--format=%x00coco%x00", "--patch", "--find-renames")
	if err == nil {
		patches.flush(patches.pending)
	}
	return err
}

// writeComparisons makes each a pair of commits for fast-import, which prints the second one's id.
func writeComparisons(to io.Writer, comparisons []Comparison, source BlobSource) error {
	out := bufio.NewWriterSize(to, 64<<10)
	marks, ids := map[string]int{}, []string{}
	for _, comparison := range comparisons {
		for _, file := range slices.Concat(comparison.Before, comparison.After) {
			if marks[file.ID] == 0 {
				ids = append(ids, file.ID)
				marks[file.ID] = len(ids)
			}
		}
	}
	var content bytes.Buffer
	err := source(ids, func(at int, blob io.Reader) error {
		content.Reset()
		if _, err := content.ReadFrom(blob); err != nil {
			return err
		}
		_, err := fmt.Fprintf(out, "blob\nmark :%d\ndata %d\n%s\n", at+1, content.Len(), content.Bytes())
		return err
	})
	if err != nil {
		return err
	}
	commitMark := len(ids) + 1
	for _, comparison := range comparisons {
		for _, side := range [...][]ComparedFile{comparison.Before, comparison.After} {
			_, _ = fmt.Fprintf(out, "commit refs/sides\nmark :%d\ncommitter coco <coco@localhost> 0 +0000\ndata 0\ndeleteall\n", commitMark)
			for _, file := range side {
				_, _ = fmt.Fprintf(out, "M %s :%d %s\n", file.Mode, marks[file.ID], quoteForImport(file.Path))
			}
		}
		_, _ = fmt.Fprintf(out, "\nget-mark :%d\n", commitMark)
	}
	return out.Flush() // it has kept the first error
}

func quoteForImport(path string) string {
	if strings.ContainsAny(path, "\\\"\n") {
		path = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(path)
	}
	return `"` + path + `"`
}

// patchOpening is the line before each diff. No line of a diff starts with a zero byte.
const patchOpening = "\x00coco\x00\n"

// patchSplitter cuts diff-tree's output into one diff for each commit.
type patchSplitter struct {
	visit   func(at int, patch string)
	pending []byte // from the opening of the diff that is not yet whole
	count   int
}

func (p *patchSplitter) Write(data []byte) (int, error) {
	searched := max(len(p.pending)-len(patchOpening), 0)
	p.pending = append(p.pending, data...)
	for {
		end := bytes.Index(p.pending[searched:], []byte("\n"+patchOpening))
		if end < 0 {
			return len(data), nil
		}
		end += searched + 1
		p.flush(p.pending[:end])
		p.pending, searched = p.pending[end:], 0
	}
}

func (p *patchSplitter) flush(output []byte) {
	if patch, isOpened := bytes.CutPrefix(output, []byte(patchOpening)); isOpened {
		p.visit(p.count, string(bytes.TrimPrefix(patch, []byte("\n"))))
		p.count++
	}
}
