package main

import (
	"os"
	"slices"
	"testing"

	"golang.org/x/tools/txtar"
)

const released = `
-- go.mod --
module coco
go 1.26
-- internal/state/state.go --
package state
type Record struct{}
type Kind int
-- gone/gone.go --
package gone
const Limit = 1
-- api/api.go --
package api
import "coco/internal/state"

func Plain(string)          {}
func Widened(string)        {}
func OfKind(state.Kind)     {}
func OfRecord(state.Record) {}

type Site struct{ Record *state.Record }
func (Site) Plan() Plan { return Plan{} }
type Plan struct{ steps int }

type Reader struct{ at int }
func NewReader() *Reader { return nil }
func (*Reader) Next()    {}

type Facts struct{ Root string; Record state.Record }
func (Facts) With(*state.Record) {}
`

const later = `
-- go.mod --
module coco
go 1.26
-- api/api.go --
package api

func Widened(string, int) {}
func Added()              {}
type Reader struct{ at int }
func NewReader() *Reader { return nil }
type Facts struct{}
`

func module(t *testing.T, archive string) string {
	dir := t.TempDir()
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestOnlyUsableNamesAreBreaks(t *testing.T) {
	got, err := compare(module(t, released), module(t, later))
	slices.Sort(got)
	want := []string{
		"coco/api: (*Reader).Next: removed",
		"coco/api: Facts.Root: removed",
		"coco/api: OfKind: removed",
		"coco/api: Plain: removed",
		"coco/api: Widened: changed from func(string) to func(string, int)",
		"coco/gone: Limit: removed",
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
