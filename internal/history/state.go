package history

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"hash/fnv"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"coco/internal/history/survey"
	"coco/internal/snapshot"
)

const (
	stateFile     = "state"
	formatVersion = 2
	checksumBytes = 4
)

// state is the first line of the state file. The tree and a checksum follow.
type state struct {
	Version int       `json:"version"`
	Looked  time.Time `json:"looked"`
	setup

	// A step's id is the Tag and its number. The steps from First to Last exist,
	// and no change since just before Unbroken has gone unrecorded.
	Tag      string `json:"tag"`
	First    int    `json:"first"`
	Last     int    `json:"last"`
	Unbroken int    `json:"unbroken"`
	// Order is that of the last step.
	Order int64 `json:"order,omitempty"`
	// LastOwn is the latest step of a commit or a restore of coco's, or of taking one back.
	LastOwn string `json:"last_own,omitempty"`

	// Bytes is about the size of the store, and Grown how much of it came since it was tidied.
	Bytes int64 `json:"bytes"`
	Grown int64 `json:"grown"`

	// Copies are the keys of the repositories that have stood here, each of which has a copy of its git folder.
	Copies []string `json:"copies,omitempty"`
	// Restless are the ignored files that have lately changed outside any call, once for each time.
	Restless []snapshot.Path `json:"restless,omitempty"`
	Lapses   []Lapse         `json:"lapses,omitempty"`
	Losses   []Loss          `json:"losses,omitempty"`
	Rewrites []Rewrite       `json:"rewrites,omitempty"`
	Marks    survey.Marks    `json:"marks"`
}

// setup is where the last look was taken and under what settings, for whoever opens the history from elsewhere.
type setup struct {
	Root     snapshot.Path `json:"root"`
	RootMode fs.FileMode   `json:"root_mode,omitempty"`
	// Repository is the git folder that the place has, or last had.
	Repository snapshot.Path `json:"repository"`
	// Git is zero if the place had no repository.
	Git GitFolders `json:"git,omitzero"`
	// IsCopyBehind is set if the copy of the git folder could not be brought up to date.
	IsCopyBehind bool `json:"copy_behind,omitempty"`
	// Keeping is false if history was switched off.
	Keeping  bool  `json:"keeping"`
	Days     int   `json:"days"`
	MaxBytes int64 `json:"max_bytes"`
	// Rules stands for the settings that say which files are watched.
	Rules string `json:"rules,omitempty"`
}

func (s *state) idOf(number int) string { return s.Tag + strconv.Itoa(number) }

func (s *state) hasStep(id string) bool {
	tag, number, ok := splitID(id)
	return ok && tag == s.Tag && number >= s.First && number <= s.Last
}

// has takes in the id that stands for the last look.
func (s *state) has(id string) bool { return s.hasStep(id) || id == s.idOf(s.Last) }

// Has reports whether an id is one of this history's.
func (h *History) Has(id string) bool { return h.state.has(id) }

// LastID stands for the files at the last look, even if there has been no step.
func (h *History) LastID() string { return h.state.idOf(h.state.Last) }

var errNewer = errors.New("the history was written by a newer coco; upgrade, or delete it with `coco history --purge`")

// load reads the last look. Without one, h.tree is nil. A damaged one is survey.ErrDamaged.
func (h *History) load() error {
	h.state, h.tree = state{}, nil
	data, err := h.folder.ReadFile(stateFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	body := data[:max(len(data)-checksumBytes, 0)]
	header, tree, _ := bytes.Cut(body, []byte{'\n'})
	var found state
	err = json.Unmarshal(header, &found)
	if found.Version > formatVersion {
		return errNewer
	}
	if err != nil || crc32.ChecksumIEEE(body) != binary.LittleEndian.Uint32(data[len(body):]) {
		return survey.ErrDamaged
	}
	found.upgrade()
	// The data is never written again, and a copy would cost as much as the read.
	h.state, h.tree = found, survey.Decode(found.Marks, unsafe.String(unsafe.SliceData(tree), len(tree)))
	h.lookedBefore = cmp.Or(h.lookedBefore, found.Looked)
	return nil
}

// peek reads only the first line of a history's state.
func peek(dir string) (found state, ok bool) {
	file, err := os.OpenInRoot(dir, stateFile) // unlike os.Open, this lets Windows replace the file meanwhile
	if err != nil {
		return found, false
	}
	defer file.Close()
	header, _ := bufio.NewReader(file).ReadBytes('\n')
	if json.Unmarshal(header, &found) != nil || found.Version < 1 || found.Version > formatVersion {
		return found, false
	}
	found.upgrade()
	return found, true
}

func (h *History) save() error {
	h.state.Version, h.state.Marks = formatVersion, h.tree.Marks
	header, err := json.Marshal(h.state)
	if err != nil {
		return err
	}
	return h.folder.WriteWith(stateFile, func(file io.Writer) error {
		sum := crc32.NewIEEE()
		out := bufio.NewWriterSize(io.MultiWriter(file, sum), 64<<10)
		_, _ = out.Write(append(header, '\n')) // Flush reports any failure
		h.tree.Encode(out)
		if err := out.Flush(); err != nil {
			return err
		}
		_, err := file.Write(binary.LittleEndian.AppendUint32(nil, sum.Sum32()))
		return err
	})
}

func (h *History) readIndex() ([]byte, error) { return h.folder.ReadFile(h.state.Marks.IndexName) }

// startOver prepares for a look that has no last one to go by. Steps that are
// there keep their ids, and can still be undone one by one.
func (h *History) startOver() {
	h.tree = nil
	if h.state.Tag == "" {
		h.state = state{Tag: newTag(h.ws.Root, h.now), First: 1}
		h.recoverNumbers()
	}
	h.state.Unbroken = h.state.Last + 1
}

func (h *History) recoverNumbers() {
	entries, _ := h.folder.ReadDir(stepsDir)
	for _, entry := range entries {
		tag, number, ok := splitID(entry.Name())
		if !ok {
			continue
		}
		if h.state.Last == 0 {
			h.state.Tag, h.state.First = tag, number
		}
		h.state.First, h.state.Last = min(h.state.First, number), max(h.state.Last, number)
	}
}

// tagLetters has no vowels, so that a tag spells no word, and no letters of a checkpoint's id.
const (
	tagLetters = "ghjkmnpqrstvwxz"
	tagLength  = 4
)

// newTag tells this history's ids from those of other work trees, and of one that was purged.
func newTag(root string, now time.Time) string {
	hash := fnv.New64a()
	_, _ = fmt.Fprint(hash, filepath.Base(root), now.UnixNano())
	var tag strings.Builder
	for rest := hash.Sum64(); tag.Len() < tagLength; rest /= uint64(len(tagLetters)) {
		tag.WriteByte(tagLetters[rest%uint64(len(tagLetters))])
	}
	return tag.String()
}
