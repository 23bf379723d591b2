package git

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"
)

// PatchFile is one file on one side of a Patch.
type PatchFile struct {
	Path    string
	Mode    Mode
	Content []byte
}

// Patch returns the unified diff between two sets of files, which no repository need hold.
func Patch(scratch string, before, after []PatchFile) (patch string, err error) {
	err = Patches(scratch, 1, func(int) (_, _ []PatchFile) { return before, after }, func(_ int, made string) { patch = made })
	return patch, err
}

// Patches is Patch for many pairs of sets. It asks for all the pairs in turn, and then gives each diff
// in turn. It starts three processes however many there are, and holds one pair or one diff at a time.
func Patches(scratch string, count int, pair func(at int) (before, after []PatchFile), visit func(at int, patch string)) error {
	repo := inScratch(scratch).withConfig("core.compression=0", "core.ignoreCase=false", "core.quotePath=false",
		"core.packedGitWindowSize=8m", "core.packedGitLimit=32m", "core.deltaBaseCacheLimit=16m", "core.fsync=none", "fastimport.unpackLimit=0")
	// Without the padding, glibc gives zlib's memory back to the system after each object, which is slow.
	repo = repo.withEnv("MALLOC_TOP_PAD_=4000000", "GIT_FLUSH=0")
	if _, err := repo.Run("init", "--quiet", "--bare", "--template="); err != nil {
		return err
	}
	stream, feed := io.Pipe()
	var feeding sync.WaitGroup
	feeding.Go(func() { feed.CloseWithError(writePairs(feed, count, pair)) })
	var commits bytes.Buffer
	err := repo.stream(stream, &commits, "fast-import", "--quiet")
	_ = stream.Close()
	feeding.Wait()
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

// writePairs makes each two commits for fast-import, which prints the second one's id.
func writePairs(to io.Writer, count int, pair func(at int) (before, after []PatchFile)) error {
	out := bufio.NewWriterSize(to, 64<<10) // it keeps the first error
	for at := range count {
		before, after := pair(at)
		for _, side := range [...][]PatchFile{before, after} {
			_, _ = out.WriteString("commit refs/sides\nmark :1\ncommitter coco <coco@localhost> 0 +0000\ndata 0\ndeleteall\n")
			for _, file := range side {
				_, _ = fmt.Fprintf(out, "M %s inline %s\ndata %d\n", file.Mode, quoteForImport(file.Path), len(file.Content))
				_, _ = out.Write(file.Content)
				_ = out.WriteByte('\n')
			}
		}
		if _, err := out.WriteString("\nget-mark :1\n"); err != nil {
			return err
		}
	}
	return out.Flush()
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
