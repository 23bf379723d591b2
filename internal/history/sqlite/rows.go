package sqlite

import (
	"bytes"
	"encoding/binary"
	"io"
)

// Tables has the number of rows in each ordinary table that has any, by the table's root page.
type Tables map[uint32]int

// Rows is the sum over all tables.
func (t Tables) Rows() (rows int) {
	for _, count := range t {
		rows += count
	}
	return rows
}

// IsWipedIn reports whether a later state has lost most of the rows, or a whole table that had more than a few.
func (t Tables) IsWipedIn(later Tables) bool {
	const fewRows = 9
	lost := t.Rows() - later.Rows()
	for root, rows := range t {
		hasMoved := 2*lost < rows // a migration or a vacuum gives the same rows another root
		if rows > fewRows && later[root] == 0 && !hasMoved {
			return true
		}
	}
	return 2*lost > t.Rows()
}

// The first byte of a page says what it is.
const (
	freeList    = 0x00
	tableBranch = 0x05
	tableLeaf   = 0x0d
)

// pages are a database's, by their number less one. Of most, only the header is kept.
type pages [][]byte

// Count reads a database's tables. log may be nil.
func Count(file, log io.Reader) (Tables, error) {
	all, err := readPages(file, log, func(page []byte, number int) []byte {
		if number == 1 || page[0] == freeList || page[0] == tableBranch {
			return bytes.Clone(page)
		}
		return bytes.Clone(page[:8])
	})
	if err != nil || len(all) == 0 || all[0] == nil {
		return nil, err
	}
	pages(all).dropFree()
	pages(all).dropPointerMaps()
	return pages(all).tables(), nil
}

// take hands a page out only once, so that a damaged file cannot lead in a circle.
func (p pages) take(number uint32) (page []byte) {
	if number > 1 && int(number) <= len(p) {
		page, p[number-1] = p[number-1], nil
	}
	return page
}

// dropFree is needed because a free page keeps its rows, and only the list of free pages shows that they are gone.
func (p pages) dropFree() {
	const firstFreeAt = 32
	for list := p.take(binary.BigEndian.Uint32(p[0][firstFreeAt:])); len(list) >= 8; list = p.take(binary.BigEndian.Uint32(list)) {
		count := min(int(binary.BigEndian.Uint32(list[4:])), len(list)/4-2)
		for i := range count {
			p.take(binary.BigEndian.Uint32(list[8+4*i:]))
		}
	}
}

// dropPointerMaps leaves out the pages that auto_vacuum keeps at fixed places, since one may begin as a branch does.
func (p pages) dropPointerMaps() {
	const reservedAt, autoVacuumAt, entryBytes = 20, 52, 5
	first := p[0]
	if binary.BigEndian.Uint32(first[autoVacuumAt:]) == 0 {
		return
	}
	entries := (len(first) - int(first[reservedAt])) / entryBytes
	for number := 2; number <= len(p); number += entries + 1 {
		p[number-1] = nil
	}
}

// tables takes each page that no other leads to as a root.
func (p pages) tables() Tables {
	isChild := map[uint32]bool{}
	for _, page := range p {
		for _, child := range childrenOf(page) {
			isChild[child] = true
		}
	}
	tables := Tables{}
	for root := uint32(2); int(root) <= len(p); root++ {
		if isChild[root] {
			continue
		}
		if rows := p.takeRows(root); rows > 0 {
			tables[root] = rows
		}
	}
	return tables
}

func (p pages) takeRows(root uint32) (rows int) {
	for waiting := []uint32{root}; len(waiting) > 0; waiting = waiting[1:] {
		page := p.take(waiting[0])
		if len(page) > 0 && page[0] == tableLeaf {
			rows += cellsOf(page)
		}
		waiting = append(waiting, childrenOf(page)...)
	}
	return rows
}

func cellsOf(page []byte) int { return int(binary.BigEndian.Uint16(page[3:])) }

// childrenOf is empty for all but a table's branch.
func childrenOf(page []byte) []uint32 {
	const lastChildAt, cellsAt = 8, 12
	if len(page) == 0 || page[0] != tableBranch {
		return nil
	}
	children := []uint32{binary.BigEndian.Uint32(page[lastChildAt:])}
	for i := range min(cellsOf(page), (len(page)-cellsAt)/2) {
		if at := int(binary.BigEndian.Uint16(page[cellsAt+2*i:])); at+4 <= len(page) {
			children = append(children, binary.BigEndian.Uint32(page[at:]))
		}
	}
	return children
}
