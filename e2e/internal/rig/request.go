package rig

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// Kind says what a request was for.
type Kind string

// The kinds of request.
const (
	Turn       Kind = "main"       // the main agent asks what to do next
	SubAgent   Kind = "sub-agent"  // so does one started by Delegate
	Compaction Kind = "compaction" // the client asks for a summary
	Auxiliary  Kind = "auxiliary"  // titles, suggestions, routing and the like
)

// Request is one request that the model received.
type Request struct {
	Kind Kind
	Body json.RawMessage
}

// Text is every string value in the request, unescaped, each on a new line.
// A request repeats the conversation so far, so a notice given once occurs once
// in each request after it.
func (r Request) Text() string { return stringValues(r.Body) }

// Contains reports whether the request's Text includes text.
func (r Request) Contains(text string) bool { return strings.Contains(r.Text(), text) }

// Requests are in order of arrival.
type Requests []Request

// Of keeps the requests of one kind.
func (rs Requests) Of(kind Kind) Requests {
	return slices.DeleteFunc(slices.Clone(rs), func(r Request) bool { return r.Kind != kind })
}

// Last is the latest request, or an empty one if there is none.
func (rs Requests) Last() Request {
	if len(rs) == 0 {
		return Request{}
	}
	return rs[len(rs)-1]
}

// AroundCompaction returns the main agent's requests before and after the first
// compaction. Without one, after is empty.
func (rs Requests) AroundCompaction() (before, after Requests) {
	i := slices.IndexFunc(rs, func(r Request) bool { return r.Kind == Compaction })
	if i < 0 {
		i = len(rs)
	}
	return rs[:i].Of(Turn), rs[i:].Of(Turn)
}

func stringValues(document json.RawMessage) string {
	var text strings.Builder
	decoder := json.NewDecoder(bytes.NewReader(document))
	for {
		token, err := decoder.Token()
		if err != nil {
			return text.String()
		}
		rest := bytes.TrimLeft(document[decoder.InputOffset():], " \t\r\n")
		isKey := bytes.HasPrefix(rest, []byte(":"))
		if value, ok := token.(string); ok && !isKey {
			text.WriteString(value + "\n")
		}
	}
}
