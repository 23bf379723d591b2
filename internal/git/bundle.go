package git

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// WriteBundle writes a commit under a ref's name, with all that it needs and no remote branch has.
func (r Repo) WriteBundle(to io.Writer, ref, commit string) error {
	r = r.Unwatched()
	if err := r.SetRef(ref, commit); err != nil {
		return err
	}
	err := r.stream(nil, to, "bundle", "create", "--quiet", "-", ref, "--not", "--remotes")
	return errors.Join(err, r.RemoveRefs([]string{ref}))
}

// UnpushedChanges lists what each commit on the way to one has changed, of those that no remote branch has.
func (r Repo) UnpushedChanges(commit string) ([]Difference, error) {
	return r.logged("-m", commit, "--not", "--remotes")
}

// Bundle is a file of `git bundle`, of which only the header has been read.
type Bundle struct {
	// Needs are the commits that a repository must have already.
	Needs []string
	// Refs has the commit of each.
	Refs map[string]string

	pack io.Reader
}

// ErrNoBundle means that a file does not begin as a bundle does.
var ErrNoBundle = errors.New("it is no git bundle")

// ReadBundle reads a bundle's header.
func ReadBundle(file io.Reader) (*Bundle, error) {
	const maxLineBytes, maxLines = 64 << 10, 10_000
	reader := bufio.NewReaderSize(file, maxLineBytes)
	if first, _ := reader.ReadSlice('\n'); string(first) != "# v2 git bundle\n" && string(first) != "# v3 git bundle\n" {
		return nil, ErrNoBundle
	}
	bundle := &Bundle{Refs: map[string]string{}, pack: reader}
	for range maxLines {
		line, err := reader.ReadSlice('\n')
		if errors.Is(err, io.EOF) {
			return nil, io.ErrUnexpectedEOF
		}
		id, name, _ := strings.Cut(strings.TrimSuffix(string(line), "\n"), " ")
		switch needed, isNeeded := strings.CutPrefix(id, "-"); {
		case err != nil:
			return nil, ErrNoBundle
		case len(line) == 1:
			return bundle, nil
		case strings.HasPrefix(id, "@object-format="): // the length of the ids says the same
		case isNeeded && IsID(needed):
			bundle.Needs = append(bundle.Needs, needed)
		case IsID(id):
			bundle.Refs[name] = id
		default:
			return nil, ErrNoBundle
		}
	}
	return nil, ErrNoBundle
}

// Quarantine checks a bundle's objects as a wary fetch would, and stores them under a folder of their own. Borrowing finds them there.
func (r Repo) Quarantine(bundle *Bundle, dir string) error {
	objects := filepath.Join(dir, "objects")
	if err := os.MkdirAll(filepath.Join(objects, "pack"), 0o777); err != nil {
		return err
	}
	return r.withEnv("GIT_OBJECT_DIRECTORY="+objects).alsoBorrowing(r.ws.CommonDir).stream(bundle.pack, io.Discard, "index-pack", "--stdin", "--fix-thin", "--strict")
}

// Admit gives the repository the objects that Quarantine stored.
func (r Repo) Admit(dir string) error {
	packs, err := os.ReadDir(filepath.Join(dir, "objects", "pack"))
	for _, entry := range packs {
		if filepath.Ext(entry.Name()) != ".pack" {
			continue
		}
		pack, err := os.Open(filepath.Join(dir, "objects", "pack", entry.Name()))
		if err != nil {
			return err
		}
		if err := errors.Join(r.stream(pack, io.Discard, "index-pack", "--stdin"), pack.Close()); err != nil {
			return err
		}
	}
	return err
}

// lineLimit is a writer that fails once it has had too many lines.
type lineLimit struct{ left int }

func (l *lineLimit) Write(data []byte) (int, error) {
	if l.left -= bytes.Count(data, []byte{'\n'}); l.left < 0 {
		return 0, io.ErrShortWrite
	}
	return len(data), nil
}

// CheckEntries fails if a commit has too many files and folders. A few small trees that name each other can stand for billions.
func (r Repo) CheckEntries(commit string, most int) error {
	limit := &lineLimit{most}
	err := r.stream(nil, limit, "ls-tree", "-r", "-t", "--name-only", "--full-tree", commit)
	if limit.left < 0 {
		return fmt.Errorf("it has more than %d files and folders", most)
	}
	return err
}

// Parents lists a commit's, in their order.
func (r Repo) Parents(commit string) ([]string, error) {
	output, err := r.Run("rev-parse", commit+"^{commit}^@")
	return strings.Fields(output), err
}

// AreRelated reports whether two commits have an ancestor in common.
func (r Repo) AreRelated(a, b string) bool {
	_, err := r.Run("merge-base", a, b)
	return err == nil
}

// IsBranchName reports whether git would take a name for a new branch.
func (r Repo) IsBranchName(name string) bool {
	_, err := r.Run("check-ref-format", BranchPrefix+name)
	return err == nil && name != "HEAD" && !strings.HasPrefix(name, "-")
}

// OwnFiles lists the paths at which git takes its orders: its hooks folder, and the settings that its own include.
func (r Repo) OwnFiles() (paths []string, err error) {
	hooks, err := r.Run("rev-parse", "--git-path", "hooks")
	if err != nil {
		return nil, err
	}
	from := func(base, path string) string {
		if filepath.IsAbs(path) {
			return filepath.Clean(path)
		}
		return filepath.Join(base, path)
	}
	paths = []string{from(r.ws.Root, hooks), filepath.Join(r.ws.CommonDir, "config")}
	included, err := r.Run("config", "--null", "--show-origin", "--type=path", "--get-regexp", `^include(if\..*)?\.path$`)
	for rest := records(included); len(rest) >= 2; rest = rest[2:] {
		_, path, _ := strings.Cut(rest[1], "\n")
		paths = append(paths, from(filepath.Dir(from(r.ws.Root, strings.TrimPrefix(rest[0], "file:"))), path))
	}
	if ExitedWith(err, 1) {
		err = nil
	}
	return paths, err
}
