package health

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"coco/internal/agent"
	"coco/internal/secret"
)

// maxRemembered bounds each table, so that no transcript can exhaust memory.
const maxRemembered = 20_000

// Share is what one tool, command or file put into the context.
type Share struct {
	Name   string `json:"name"`
	Calls  int    `json:"calls"`
	Tokens int    `json:"estimated_tokens"`

	chars int
}

// Tally adds up shares by name.
type Tally map[string]*Share

func (t *Tally) add(name string, chars int) {
	if *t == nil {
		*t = Tally{}
	}
	share := (*t)[name]
	if share == nil {
		if name == "" || len(*t) >= maxRemembered {
			return
		}
		share = &Share{Name: strings.Clone(name)} // the name would keep its whole line alive
		(*t)[share.Name] = share
	}
	share.Calls++
	share.chars += chars
	share.Tokens = share.chars / charactersPerToken
}

// Top returns the largest shares.
func (t Tally) Top(count int) []Share {
	shares := make([]Share, 0, len(t))
	for _, share := range t {
		shares = append(shares, *share)
	}
	slices.SortFunc(shares, func(a, b Share) int { return cmp.Or(b.chars-a.chars, strings.Compare(a.Name, b.Name)) })
	shares = shares[:min(count, len(shares))]
	for i := range shares {
		shares[i].Name = secret.Mask(shares[i].Name)
	}
	return shares
}

// Usage is what the tool calls put into the context.
type Usage struct {
	Tools, Commands, Files Tally
	// Rereads are reads that gave just what the context already held.
	Rereads Tally

	reads map[uint64]bool // since the last compaction
	seed  maphash.Seed
}

func (u *Usage) add(call agent.Call) {
	if u.reads == nil {
		u.reads, u.seed = map[uint64]bool{}, maphash.MakeSeed()
	}
	u.Tools.add(call.Tool, call.Chars)
	if call.Command != "" {
		u.Commands.add(call.Parsed().Name, call.Chars)
	}
	for _, file := range call.Paths {
		u.Files.add(file, call.Chars/len(call.Paths))
	}
	if call.Kind == agent.Read && call.Outcome == agent.Succeeded && len(call.Paths) == 1 && call.Output != "" &&
		!remember(u.reads, maphash.String(u.seed, call.Paths[0])^maphash.String(u.seed, call.Output)) {
		u.Rereads.add(call.Paths[0], call.Chars)
	}
}

// remember adds a key to a bounded set, and reports whether it is new.
func remember(set map[uint64]bool, key uint64) bool {
	if set[key] {
		return false
	}
	if len(set) >= maxRemembered {
		clear(set)
	}
	set[key] = true
	return true
}

// forgetReads is for a compaction, after which reading a file again is no waste.
func (u *Usage) forgetReads() { clear(u.reads) }
