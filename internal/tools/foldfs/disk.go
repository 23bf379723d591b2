//go:build linux

package main

import (
	"strings"
	"sync"
	"sync/atomic"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// disk stores each file in the backing folder under its folded name, and remembers its spelling.
type disk struct {
	backing   string
	spellings sync.Map // of place to string
	nodes     atomic.Uint64
}

// place is a folded name in the folder that has some inode.
type place struct {
	folder uint64
	name   string
}

func fold(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		return strings.ToLower(name) // the same, and much quicker
	}
	return norm.NFC.String(cases.Fold().String(norm.NFD.String(name)))
}

func (d *disk) spell(folder uint64, name string) { d.spellings.Store(place{folder, fold(name)}, name) }

func (d *disk) spelling(folder uint64, folded string) string {
	stored, _ := d.spellings.Load(place{folder, folded})
	if name, found := stored.(string); found {
		return name
	}
	return folded
}
