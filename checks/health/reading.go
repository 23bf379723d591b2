package health

import (
	"errors"
	"io/fs"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/config"
	"coco/internal/session"
	"coco/internal/userfile"
	"coco/internal/workspace"
)

// TokenSource says where a reading came from.
type TokenSource string

// The sources, best first. The last two are estimates.
const (
	fromClient     TokenSource = "client"
	fromMeter      TokenSource = "meter"
	fromMeterTotal TokenSource = "meter-total"
	fromCharacters TokenSource = "characters"
)

const charactersPerToken = 4

// Reading is the size of the context. The zero Reading is unknown.
type Reading struct {
	Tokens int
	Source TokenSource
}

// Estimated reports whether the figure is an estimate.
func (r Reading) Estimated() bool { return r.Source == fromMeterTotal || r.Source == fromCharacters }

func read(meter *session.Meter, file session.MeterFile) Reading {
	baseline := meter.FileBaseline
	if baseline.Compactions != meter.Compactions {
		baseline = file // no hook has looked since the compaction, so all of it is old
	}
	if file.Consumed < baseline.Consumed {
		baseline.Consumed = 0 // CocoPlus began a new file
	}
	switch {
	case meter.Tokens > 0:
		return Reading{meter.Tokens, fromClient}
	case meter.Measured:
		return Reading{} // the next request will tell; an estimate would only mislead
	case file.Input > 0 && file.Input == baseline.Input:
		return Reading{}
	case file.Input > 0:
		return Reading{file.Input, fromMeter}
	case file.Consumed > baseline.Consumed:
		return Reading{file.Consumed - baseline.Consumed, fromMeterTotal}
	default:
		return Reading{meter.Chars / charactersPerToken, fromCharacters}
	}
}

// MeasureSession is Measure with the work tree's meter file, which it reads
// only if the client has given no figure. It notes in the meter what that file
// held at a compaction. The error is a fault in that file; the gauge holds regardless.
func MeasureSession(ws *workspace.Workspace, meter *session.Meter, settings config.Health) (Gauge, error) {
	var file session.MeterFile
	var err error
	if !meter.Measured && ws != nil {
		file, err = readMeterFile(ws)
		if meter.FileBaseline.Compactions != meter.Compactions {
			meter.FileBaseline = file
			meter.FileBaseline.Compactions = meter.Compactions
		}
	}
	return Measure(meter, file, settings), err
}

func readMeterFile(ws *workspace.Workspace) (session.MeterFile, error) {
	content, err := userfile.ReadJSON(ws.Path(workspace.MeterFile))
	if errors.Is(err, fs.ErrNotExist) {
		return session.MeterFile{}, nil
	}
	figure := func(key string) int {
		value := gjson.Get(content, key)
		if value.Type == gjson.Null {
			return 0
		}
		number, parseErr := strconv.ParseFloat(strings.TrimSpace(value.String()), 64)
		if parseErr != nil || !(number >= 0 && number < 2e9) {
			err = &userfile.Error{Path: ws.Path(workspace.MeterFile), Line: userfile.LineAt(content, value.Index), Cause: key + " is not a number of tokens; write it in plain digits"}
			return 0
		}
		return int(number)
	}
	file := session.MeterFile{Input: figure("input_tokens_used"), Consumed: figure("tokens_consumed"), Window: figure("context_window_size")}
	return file, err
}

// EstimateOrigin says in words what an estimate rests on.
func (r Reading) EstimateOrigin() string {
	if r.Source == fromMeterTotal {
		return "the meter file's running total"
	}
	return "the characters that the hooks saw, four to a token"
}
