//go:build linux

package main

import (
	"context"
	"path/filepath"
	"syscall"
	"time"

	"github.com/hanwen/go-fuse/v2/fs"
	"github.com/hanwen/go-fuse/v2/fuse"
	"golang.org/x/sys/unix"
)

// node is one spelling of a path. Two spellings of a file are two nodes with one inode number,
// or the kernel would take a rename from one to the other for nothing to do.
type node struct {
	fs.Inode
	disk *disk
}

var _ interface {
	fs.NodeLookuper
	fs.NodeMkdirer
	fs.NodeMknoder
	fs.NodeSymlinker
	fs.NodeLinker
	fs.NodeCreater
	fs.NodeOpener
	fs.NodeUnlinker
	fs.NodeRmdirer
	fs.NodeRenamer
	fs.NodeReaddirer
	fs.NodeGetattrer
	fs.NodeSetattrer
	fs.NodeStatxer
	fs.NodeStatfser
	fs.NodeReadlinker
	fs.NodeFsyncer
} = (*node)(nil)

func (n *node) path(name string) string {
	return filepath.Join(n.disk.backing, fold(n.Path(nil)), fold(name))
}

// plain does for the backing file what needs no name.
func (n *node) plain() *fs.LoopbackNode {
	plain := &fs.LoopbackNode{RootData: &fs.LoopbackRoot{Path: n.path("")}}
	plain.RootData.RootNode = plain
	return plain
}

func (n *node) Lookup(ctx context.Context, name string, out *fuse.EntryOut) (*fs.Inode, syscall.Errno) {
	var stat syscall.Stat_t
	if err := syscall.Lstat(n.path(name), &stat); err != nil {
		return nil, fs.ToErrno(err)
	}
	out.FromStat(&stat)
	id := fs.StableAttr{Mode: stat.Mode & syscall.S_IFMT, Ino: stat.Ino}
	if id.Mode == syscall.S_IFDIR { // to look each folder up on every walk would be slow
		out.SetEntryTimeout(time.Second)
	}
	if known := n.GetChild(name); known != nil && known.Mode() == id.Mode && known.StableAttr().Ino == id.Ino {
		return known, fs.OK
	}
	id.Gen = n.disk.nodes.Add(1)
	return n.NewInode(ctx, &node{disk: n.disk}, id), fs.OK
}

// made finishes a call that has tried to make a name.
func (n *node) made(ctx context.Context, name string, out *fuse.EntryOut, err error) (*fs.Inode, syscall.Errno) {
	if err != nil {
		return nil, fs.ToErrno(err)
	}
	n.disk.spell(n.StableAttr().Ino, name)
	return n.Lookup(ctx, name, out)
}

func (n *node) Mkdir(ctx context.Context, name string, mode uint32, out *fuse.EntryOut) (*fs.Inode, syscall.Errno) {
	return n.made(ctx, name, out, syscall.Mkdir(n.path(name), mode))
}

func (n *node) Mknod(ctx context.Context, name string, mode, device uint32, out *fuse.EntryOut) (*fs.Inode, syscall.Errno) {
	return n.made(ctx, name, out, syscall.Mknod(n.path(name), mode, int(device)))
}

func (n *node) Symlink(ctx context.Context, target, name string, out *fuse.EntryOut) (*fs.Inode, syscall.Errno) {
	return n.made(ctx, name, out, syscall.Symlink(target, n.path(name)))
}

func (n *node) Link(ctx context.Context, target fs.InodeEmbedder, name string, out *fuse.EntryOut) (*fs.Inode, syscall.Errno) {
	return n.made(ctx, name, out, syscall.Link(asNode(target).path(""), n.path(name)))
}

func (n *node) Create(ctx context.Context, name string, flags, mode uint32, out *fuse.EntryOut) (*fs.Inode, fs.FileHandle, uint32, syscall.Errno) {
	descriptor, err := syscall.Open(n.path(name), openFlags(flags)|syscall.O_CREAT, mode)
	child, errno := n.made(ctx, name, out, err)
	if errno != fs.OK {
		return nil, nil, 0, errno
	}
	return child, fs.NewLoopbackFile(descriptor), 0, fs.OK
}

func (n *node) Open(_ context.Context, flags uint32) (fs.FileHandle, uint32, syscall.Errno) {
	descriptor, err := syscall.Open(n.path(""), openFlags(flags), 0)
	if err != nil {
		return nil, 0, fs.ToErrno(err)
	}
	return fs.NewLoopbackFile(descriptor), 0, fs.OK
}

// openFlags drops what the kernel has already seen to.
func openFlags(flags uint32) int {
	return int(flags&^(syscall.O_APPEND|fuse.FMODE_EXEC)) | syscall.O_CLOEXEC
}

func (n *node) Unlink(_ context.Context, name string) syscall.Errno {
	return fs.ToErrno(syscall.Unlink(n.path(name)))
}

func (n *node) Rmdir(_ context.Context, name string) syscall.Errno {
	return fs.ToErrno(syscall.Rmdir(n.path(name)))
}

// Rename onto another file keeps that file's spelling, as APFS does. Onto itself, it respells.
func (n *node) Rename(_ context.Context, name string, parent fs.InodeEmbedder, newName string, flags uint32) syscall.Errno {
	folder := asNode(parent)
	from, to := n.path(name), folder.path(newName)
	replaces := from != to && syscall.Lstat(to, new(syscall.Stat_t)) == nil
	if err := unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, uint(flags)); err != nil {
		return fs.ToErrno(err)
	}
	if !replaces {
		n.disk.spell(folder.StableAttr().Ino, newName)
	}
	return fs.OK
}

func (n *node) Readdir(context.Context) (fs.DirStream, syscall.Errno) {
	folded, errno := fs.NewLoopbackDirStream(n.path(""))
	if errno != fs.OK {
		return nil, errno
	}
	defer folded.Close()
	var entries []fuse.DirEntry
	for folded.HasNext() {
		entry, errno := folded.Next()
		if errno != fs.OK {
			return nil, errno
		}
		entries = append(entries, fuse.DirEntry{Name: n.disk.spelling(n.StableAttr().Ino, entry.Name), Mode: entry.Mode, Ino: entry.Ino})
	}
	return fs.NewListDirStream(entries), fs.OK
}

func (n *node) Getattr(ctx context.Context, file fs.FileHandle, out *fuse.AttrOut) syscall.Errno {
	if open, ok := file.(fs.FileGetattrer); ok {
		return open.Getattr(ctx, out)
	}
	var stat syscall.Stat_t
	if err := syscall.Lstat(n.path(""), &stat); err != nil {
		return fs.ToErrno(err)
	}
	if !n.IsRoot() && stat.Ino != n.StableAttr().Ino {
		return syscall.ESTALE // it was replaced under another spelling, and this has the kernel look it up again
	}
	out.FromStat(&stat)
	return fs.OK
}

func (n *node) Setattr(ctx context.Context, file fs.FileHandle, in *fuse.SetAttrIn, out *fuse.AttrOut) syscall.Errno {
	return n.plain().Setattr(ctx, file, in, out)
}

func (n *node) Statx(ctx context.Context, file fs.FileHandle, flags, mask uint32, out *fuse.StatxOut) syscall.Errno {
	return n.plain().Statx(ctx, file, flags|unix.AT_SYMLINK_NOFOLLOW, mask, out)
}

func (n *node) Statfs(ctx context.Context, out *fuse.StatfsOut) syscall.Errno {
	return n.plain().Statfs(ctx, out)
}

func (n *node) Readlink(ctx context.Context) ([]byte, syscall.Errno) { return n.plain().Readlink(ctx) }

// Fsync does nothing, as the disk ends with the tests.
func (n *node) Fsync(context.Context, fs.FileHandle, uint32) syscall.Errno { return fs.OK }

func asNode(inode fs.InodeEmbedder) *node {
	found, _ := inode.(*node) // the disk has no other kind
	return found
}
