package git

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The object types, as a pack numbers them.
const (
	commitObject = 1
	treeObject   = 2
	blobObject   = 3
)

func (c Conventions) newHash() hash.Hash {
	if c.SHA256 {
		return sha256.New()
	}
	return sha1.New()
}

func (c Conventions) objectHash(kind byte, size int64) hash.Hash {
	sum := c.newHash()
	name := [...]string{commitObject: "commit ", treeObject: "tree ", blobObject: "blob "}[kind]
	sum.Write([]byte(name + strconv.FormatInt(size, 10) + "\x00"))
	return sum
}

// BlobHash starts the id of a blob of the given size.
func (c Conventions) BlobHash(size int64) hash.Hash { return c.objectHash(blobObject, size) }

// Pack gathers objects in a temporary file, for one git to store them all. No
// filter, hook or index comes between the bytes and the repository.
type Pack struct {
	repo        Repo
	conventions Conventions
	file        *os.File
	buffered    *bufio.Writer
	deflater    *zlib.Writer
	added       map[string]bool
	folders     map[string]addedFolder // by path, from the latest tree that has it
	err         error                  // the first that Add met
}

type addedFolder struct {
	files []IndexEntry
	id    string
}

// NewPack starts a pack in a scratch folder.
func (r Repo) NewPack(conventions Conventions, scratch string) (*Pack, error) {
	file, err := os.CreateTemp(scratch, "pack")
	if err != nil {
		return nil, err
	}
	// git compresses each object again as it stores it.
	deflater, err := zlib.NewWriterLevel(nil, zlib.NoCompression)
	return &Pack{r, conventions, file, bufio.NewWriterSize(file, 64<<10), deflater, map[string]bool{}, map[string]addedFolder{}, nil}, err
}

// Close drops what has not been stored.
func (p *Pack) Close() { _ = p.file.Close() }

// AddBlob adds the blob that has this id and size. If reading it fails, the pack is as it was.
func (p *Pack) AddBlob(id string, size int64, content io.Reader) error {
	if p.added[id] {
		return nil
	}
	if err := p.buffered.Flush(); err != nil {
		return err
	}
	start, err := p.file.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	if err = p.write(id, blobObject, size, content); err != nil {
		p.buffered.Reset(p.file)
		_, seekErr := p.file.Seek(start, io.SeekStart)
		p.err = errors.Join(p.err, seekErr)
	}
	return err
}

func (p *Pack) write(id string, kind byte, size int64, content io.Reader) error {
	header := []byte{kind<<4 | byte(size&0xf)}
	if size > 0xf {
		header[0] |= 0x80
		header = binary.AppendUvarint(header, uint64(size>>4))
	}
	if _, err := p.buffered.Write(header); err != nil {
		return err
	}
	p.deflater.Reset(p.buffered)
	if _, err := io.Copy(p.deflater, content); err != nil {
		return err
	}
	p.added[id] = true
	return p.deflater.Close()
}

func (p *Pack) add(kind byte, content []byte) string {
	sum := p.conventions.objectHash(kind, int64(len(content)))
	sum.Write(content)
	id := hex.EncodeToString(sum.Sum(nil))
	if !p.added[id] && p.err == nil {
		p.err = p.write(id, kind, int64(len(content)), bytes.NewReader(content))
	}
	return id
}

// AddText adds a blob and returns its id.
func (p *Pack) AddText(text string) string { return p.add(blobObject, []byte(text)) }

// AddTree adds the trees that hold some files, which are sorted by path, and returns the top one's id.
func (p *Pack) AddTree(files []IndexEntry) string { return p.addFolder(files, 0) }

// addFolder is given the files of one folder, whose path takes up so many bytes of theirs.
func (p *Pack) addFolder(files []IndexEntry, depth int) string {
	tree := make([]byte, 0, 48*min(len(files), 128))
	for len(files) > 0 {
		name, _, inFolder := strings.Cut(files[0].Path[depth:], "/")
		entry, count := files[0].Entry, 1
		if inFolder {
			folder := files[0].Path[:depth+len(name)+1]
			for count < len(files) && strings.HasPrefix(files[count].Path, folder) {
				count++
			}
			if !slices.Equal(p.folders[folder].files, files[:count]) {
				p.folders[folder] = addedFolder{files[:count], p.addFolder(files[:count], len(folder))}
			}
			entry = Entry{"40000", p.folders[folder].id}
		}
		tree = append(append(tree, entry.Mode...), ' ')
		tree = append(append(tree, name...), 0)
		tree, _ = hex.AppendDecode(tree, []byte(entry.ID))
		files = files[count:]
	}
	return p.add(treeObject, tree)
}

// AddCommit adds an unsigned commit by coco, which needs no identity, and
// returns its id. Empty parents are passed over.
func (p *Pack) AddCommit(tree, message string, when time.Time, parents ...string) string {
	commit := []byte("tree " + tree + "\n")
	for _, parent := range parents {
		if parent != "" {
			commit = fmt.Appendf(commit, "parent %s\n", parent)
		}
	}
	commit = fmt.Appendf(commit, "author %s %d +0000\ncommitter %[1]s %[2]d +0000\n\n%s", "coco <coco@localhost>", max(when.Unix(), 0), message)
	return p.add(commitObject, commit)
}

// Store puts the objects in the repository.
func (p *Pack) Store() error {
	if err := errors.Join(p.err, p.buffered.Flush()); err != nil {
		return err
	}
	size, err := p.file.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	header := binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), uint32(len(p.added)))
	sum := p.conventions.newHash()
	body := io.TeeReader(io.MultiReader(bytes.NewReader(header), io.NewSectionReader(p.file, 0, size)), sum)
	return p.repo.stream(io.MultiReader(body, &checksum{sum: sum}), io.Discard, "unpack-objects", "-q")
}

// checksum reads as the hash of all that was written before its first Read.
type checksum struct {
	sum   hash.Hash
	bytes io.Reader
}

func (c *checksum) Read(buffer []byte) (int, error) {
	if c.bytes == nil {
		c.bytes = bytes.NewReader(c.sum.Sum(nil))
	}
	return c.bytes.Read(buffer)
}
