package agent

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"coco/internal/agent/rawjson"
)

// Streamed is what Replay learned of a transcript as a whole.
type Streamed struct {
	Adapter  Adapter // nil if no line was any agent's
	Empty    bool    // it has no text
	Foreign  bool    // it has text, but not one line is a JSON object
	Cut      bool    // its last line stops short
	SubAgent bool    // it is a sub-agent's own
	Unknown  int     // rows of a type that the adapter does not know
	Damaged  int     // lines that are no JSON object, a cut last one aside
	Skipped  int     // lines past the length limit
}

// Replay reads a whole transcript, gzipped or not, in bounded memory, as the
// events that hooks would have given. The first line that one of the adapters
// knows settles whose it is. Events are visited in order, on the caller's
// goroutine. A call's Input and Output keep their whole line alive; clone them to keep them.
func Replay(adapters []Adapter, transcript io.Reader, visit func(Adapter, Event)) (Streamed, error) {
	transcript, err := unzipped(transcript)
	if err != nil {
		return Streamed{}, err
	}
	// A redirect in Windows PowerShell saves UTF-16.
	transcript = unpacked(adapters, transform.NewReader(transcript, unicode.BOMOverride(transform.Nop)))
	var streamed Streamed
	var adapter Adapter
	story := newNarrator(func(event Event) { visit(adapter, event) })
	objects := 0
	count := func(line decodedLine) {
		streamed.Cut = line.broken && line.opens
		switch {
		case line.broken:
			streamed.Damaged++
		case line.row.Known:
			objects++
			story.take(&line.row)
		default:
			objects++
			streamed.Unknown++
		}
	}
	lines := pipeline{visit: count, decode: func(text string) decodedLine { return decodeLine(adapter, text) }}
	streamed.Skipped, err = eachLine(transcript, func(text string) {
		text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
		if text == "" {
			return
		}
		if adapter == nil {
			adapter = recognise(adapters, text)
		}
		if adapter == nil {
			count(decodeLine(adapters[0], text))
			return
		}
		lines.add(text)
	})
	lines.finish()
	story.finish()
	streamed.Adapter, streamed.SubAgent = adapter, story.isSubAgent
	streamed.Empty = objects+streamed.Damaged+streamed.Skipped == 0
	if streamed.Cut {
		streamed.Damaged--
	}
	streamed.Foreign = objects == 0 && streamed.Damaged > 0
	return streamed, err
}

type decodedLine struct {
	row    Row
	broken bool
	opens  bool // it starts as a row does
}

func decodeLine(adapter Adapter, text string) decodedLine {
	entry, whole := rawjson.Object(text)
	if !whole {
		return decodedLine{broken: true, opens: strings.HasPrefix(text, `{"`)}
	}
	return decodedLine{row: adapter.Read(entry)}
}

func unzipped(file io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(file, 8*chunkSize)
	magic, _ := buffered.Peek(2)
	if bytes.Equal(magic, []byte{0x1f, 0x8b}) {
		return gzip.NewReader(buffered)
	}
	return buffered, nil
}

func unpacked(adapters []Adapter, file io.Reader) io.Reader {
	const enough = 64
	buffered := bufio.NewReader(file)
	head, _ := buffered.Peek(enough) // an error comes again with the first read
	for _, adapter := range adapters {
		if lines := adapter.Unpack(string(head), buffered); lines != nil {
			return lines
		}
	}
	return buffered
}

func recognise(adapters []Adapter, line string) Adapter {
	entry, _ := rawjson.Object(line)
	for _, adapter := range adapters {
		if adapter.Opens(entry) {
			return adapter
		}
	}
	for _, adapter := range adapters {
		if readRow(adapter, line).Known {
			return adapter
		}
	}
	return nil
}
