package install

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"coco/internal/userfile"
)

// document is a JSON text, comments allowed, that is edited by splicing, so
// that every byte outside an edit stays. An edit makes earlier nodes stale.
type document struct {
	text string
	root *hujson.Value
}

// item is a member of an object, or an element of an array.
type item struct {
	name  string
	start int
	value *hujson.Value
}

func parseDocument(path, content string) (*document, error) {
	if len(content) > userfile.MaxSize {
		return nil, &userfile.Error{Path: path, Cause: "is larger than 4 MiB; shorten it"}
	}
	if err := userfile.CheckNesting(path, content); err != nil {
		return nil, err
	}
	if strings.TrimSpace(content) == "" {
		content = "{}\n"
	}
	root, err := hujson.Parse([]byte(content + "\n")) // a last comment needs its line end
	if err != nil {
		return nil, userfile.JSONError(path, err)
	}
	if root.Value.Kind() != '{' {
		return nil, &userfile.Error{Path: path, Cause: "is not a JSON object; correct it"}
	}
	return &document{content, &root}, nil
}

func items(container *hujson.Value) []item {
	if container == nil {
		return nil
	}
	var found []item
	switch composite := container.Value.(type) {
	case *hujson.Object:
		for i := range composite.Members {
			m := &composite.Members[i]
			found = append(found, item{stringOf(&m.Name), m.Name.StartOffset, &m.Value})
		}
	case *hujson.Array:
		for i := range composite.Elements {
			found = append(found, item{"", composite.Elements[i].StartOffset, &composite.Elements[i]})
		}
	}
	return found
}

// member returns nil if there is none. Of two with one name, clients use the last.
func member(object *hujson.Value, name string) *hujson.Value {
	for _, it := range slices.Backward(items(object)) {
		if it.name == name {
			return it.value
		}
	}
	return nil
}

func stringOf(value *hujson.Value) string {
	if value == nil || value.Value.Kind() != '"' {
		return ""
	}
	return value.Value.(hujson.Literal).String()
}

func (d *document) splice(start, end int, with string) {
	d.text = d.text[:start] + with + d.text[end:]
	root, err := hujson.Parse([]byte(d.text + "\n"))
	if err != nil {
		panic("an edit broke valid JSON: " + err.Error())
	}
	d.root = &root
}

// set replaces a value with one that fits on a line.
func (d *document) set(old *hujson.Value, json string) {
	d.splice(old.StartOffset, old.EndOffset, json)
}

// add puts a value last in a container, laid out like its neighbours. The name is "" in an array.
func (d *document) add(container *hujson.Value, name string, value []byte) {
	siblings, closing := items(container), container.EndOffset-1
	outer := d.indentAt(container.StartOffset)
	lead, indent := "\n", outer+d.indentStep()
	if len(siblings) > 0 {
		indent = d.indentAt(siblings[len(siblings)-1].start)
	}
	var laidOut bytes.Buffer
	if name != "" {
		laidOut.WriteString(string(hujson.String(name)) + ": ")
	}
	if d.onOneLine(container) && (len(siblings) > 0 || (len(items(d.root)) > 0 && d.onOneLine(d.root))) {
		lead, indent, outer = "", "", ""
		laidOut.Write(value)
	} else {
		_ = json.Indent(&laidOut, value, indent, d.indentStep()) // the value is coco's own
	}
	added := lead + indent + laidOut.String()
	// Go after any comment that follows the last item.
	at := len(strings.TrimRight(d.text[:closing], " \t\r\n"))
	if len(siblings) == 0 {
		if d.onOneLine(container) {
			added += lead + outer
		}
		d.splice(at, at, added)
		return
	}
	last := siblings[len(siblings)-1].value
	if last.AfterExtra != nil { // the file has trailing commas
		d.splice(at, at, added+",")
		return
	}
	d.splice(last.EndOffset, at, ","+d.text[last.EndOffset:at]+added)
}

// remove takes an item out of a container, with its comma and without any comment.
func (d *document) remove(container, value *hujson.Value) {
	siblings := items(container)
	i := slices.IndexFunc(siblings, func(it item) bool { return it.value == value })
	start, end := len(strings.TrimRight(d.text[:siblings[i].start], " \t\r\n")), value.EndOffset
	rest := ""
	hasComma := i < len(siblings)-1 || value.AfterExtra != nil
	if hasComma {
		rest, end = string(value.AfterExtra), end+len(value.AfterExtra)+1
	}
	if gap := d.text[start:siblings[i].start]; strings.Contains(gap, "\n") && !strings.HasPrefix(strings.TrimLeft(rest+d.text[end:], " \t\r"), "\n") {
		rest = gap + rest // or a line comment above would swallow what follows
	}
	if !hasComma && i > 0 {
		previous := siblings[i-1].value
		comma := previous.EndOffset + len(previous.AfterExtra)
		start, rest = comma, d.text[comma+1:start]+rest
	}
	d.splice(start, end, rest)
}

// isBare reports whether a container holds nothing, not even a comment.
func (d *document) isBare(container *hujson.Value) bool {
	return container != nil && container.Value.Kind() != '"' && container.EndOffset-container.StartOffset > 1 &&
		strings.TrimSpace(d.text[container.StartOffset+1:container.EndOffset-1]) == ""
}

func (d *document) onOneLine(value *hujson.Value) bool {
	return !strings.Contains(d.text[value.StartOffset:value.EndOffset], "\n")
}

func (d *document) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (d *document) indentStep() string {
	if top := items(d.root); len(top) > 0 && d.indentAt(top[0].start) != "" {
		return d.indentAt(top[0].start)
	}
	return "  "
}

// compactJSON leaves the shell's < > & readable.
func compactJSON[T any](value T) []byte {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // only coco's own plain structs come here
	return bytes.TrimSpace(encoded.Bytes())
}
