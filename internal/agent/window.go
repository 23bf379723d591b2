package agent

import (
	"slices"
	"strconv"
	"strings"
)

// WindowSource says how a window's size is known.
type WindowSource string

// The sources, best first.
const (
	FromSetting  WindowSource = "setting"  // coco's own
	FromClient   WindowSource = "client"   // the client's override or status line
	FromReported WindowSource = "reported" // the reported size, narrowed by the client's rule
	FromModel    WindowSource = "model"    // the table of models
	Assumed      WindowSource = "assumed"
	Inferred     WindowSource = "inferred" // readings outgrew the size above
	Learned      WindowSource = "learned"  // the client compacted by itself elsewhere than the size above implies
)

// Window is the context size that a client works to, which is often far below
// the model's nominal size.
type Window struct {
	Size      int          `json:"size,omitempty"`
	Nominal   int          `json:"nominal,omitempty"`    // what the model could take
	CompactAt int          `json:"compact_at,omitempty"` // 0 if unknown
	Source    WindowSource `json:"source,omitempty"`
}

// NominalWindow is the reported size, else the model's, not yet narrowed.
func NominalWindow(seen Usage) Window {
	if seen.Window > 0 {
		return Window{Size: seen.Window, Nominal: seen.Window, Source: FromReported}
	}
	size := ModelWindow(seen.Model)
	if size > 0 {
		return Window{Size: size, Nominal: size, Source: FromModel}
	}
	return Window{}
}

// CompactingAt gives a window the point at which the client compacts, if that lies inside it.
func (w Window) CompactingAt(tokens int) Window {
	if tokens > 0 && tokens <= w.Size {
		w.CompactAt = tokens
	}
	return w
}

// ModelWindow returns a model's nominal size, or 0 for an unknown model.
func ModelWindow(model string) int {
	model = strings.ToLower(model)
	if strings.Contains(model, "[1m]") {
		return 1_000_000
	}
	// The first match wins, so exceptions come before their family.
	for _, known := range []struct {
		names string
		size  int
	}{
		{"opus-4-7 opus-4-8 opus-5 sonnet-5 haiku-5 fable-5", 1_000_000},
		{"claude-3 opus-4 sonnet-4 haiku-4", 200_000},
		{"gemma-4", 256_000},
		{"gemini-", 1_048_576},
		{"gpt-5 gpt-6", 272_000},
	} {
		for name := range strings.FieldsSeq(known.names) {
			if strings.Contains(model, name) {
				return known.size
			}
		}
	}
	return 0
}

// CompareVersions orders dotted version numbers.
func CompareVersions(a, b string) int {
	numbers := func(version string) (parts []int) {
		for part := range strings.SplitSeq(version, ".") {
			number, _ := strconv.Atoi(part)
			parts = append(parts, number)
		}
		return parts
	}
	return slices.Compare(numbers(a), numbers(b))
}

// StatusLine is what a client tells its status-line command.
type StatusLine struct {
	SessionID  string
	Dir        string
	Transcript string
	Usage      Usage
	// Window is the working window that the token count and the percentage
	// imply. Its Size is 0 where the rounded percentage cannot tell it.
	Window Window
}
