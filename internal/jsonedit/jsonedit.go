// Package jsonedit changes a JSON file that someone else owns, and keeps every
// byte outside the change: comments, layout and the order of keys.
package jsonedit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"coco/internal/text"
	"coco/internal/userfile"
)

// Document is a JSON text, comments allowed, that is edited by splicing, so
// that every byte outside an edit stays. An edit makes earlier nodes stale.
type Document struct {
	Text string
	Root *hujson.Value
}

// Item is a member of an object, or an element of an array.
type Item struct {
	Name  string
	start int
	Value *hujson.Value
}

// Parse reads a JSON object. Blank content is an empty one. An error names path and the line.
func Parse(path, content string) (*Document, error) {
	if len(content) > userfile.MaxSize {
		return nil, &userfile.Error{Path: path, Cause: "is larger than 4 MiB; shorten it"}
	}
	if err := cmp.Or(userfile.CheckText(path, content), userfile.CheckNesting(path, content)); err != nil {
		return nil, err
	}
	if strings.TrimSpace(content) == "" {
		content = "{}\n"
	}
	root, err := hujson.Parse([]byte(content + "\n")) // a last comment needs its line end
	if err != nil {
		return nil, userfile.JSONError(path, content, err)
	}
	if root.Value.Kind() != '{' {
		return nil, &userfile.Error{Path: path, Cause: "is not a JSON object; correct it"}
	}
	return &Document{content, &root}, nil
}

// Items lists what an object or array holds. Anything else, nil included, holds nothing.
func Items(container *hujson.Value) []Item {
	if container == nil {
		return nil
	}
	var found []Item
	switch composite := container.Value.(type) {
	case *hujson.Object:
		for i := range composite.Members {
			m := &composite.Members[i]
			found = append(found, Item{StringOf(&m.Name), m.Name.StartOffset, &m.Value})
		}
	case *hujson.Array:
		for i := range composite.Elements {
			found = append(found, Item{"", composite.Elements[i].StartOffset, &composite.Elements[i]})
		}
	}
	return found
}

// Member returns nil if there is none. Of two with one name, clients use the last.
func Member(object *hujson.Value, name string) *hujson.Value {
	for _, it := range slices.Backward(Items(object)) {
		if it.Name == name {
			return it.Value
		}
	}
	return nil
}

// StringOf returns a string's text, and "" for anything else.
func StringOf(value *hujson.Value) string {
	if value == nil || value.Value.Kind() != '"' {
		return ""
	}
	return value.Value.(hujson.Literal).String()
}

// ValueAt returns the value that starts at an offset, or nil.
func (d *Document) ValueAt(offset int) *hujson.Value {
	for value := range d.Root.All() {
		if value.StartOffset == offset {
			return value
		}
	}
	return nil
}

func (d *Document) splice(start, end int, with string) {
	d.Text = d.Text[:start] + with + d.Text[end:]
	root, err := hujson.Parse([]byte(d.Text + "\n"))
	if err != nil {
		panic("an edit broke valid JSON: " + err.Error())
	}
	d.Root = &root
}

// Set replaces a value with JSON text.
func (d *Document) Set(old *hujson.Value, json string) {
	d.splice(old.StartOffset, old.EndOffset, json)
}

// Add puts a value last in a container, laid out like its neighbours. The name is "" in an array.
func (d *Document) Add(container *hujson.Value, name string, value []byte) {
	var item bytes.Buffer
	if name != "" {
		item.WriteString(string(hujson.String(name)) + ": ")
	}
	if d.isInline(container) {
		item.Write(value)
	} else {
		_ = json.Indent(&item, value, d.itemIndent(container), d.indentStep()) // the value is coco's own
	}
	d.Append(container, item.String())
}

// Append puts items last in a container just as they are written, in one edit.
func (d *Document) Append(container *hujson.Value, items ...string) {
	if len(items) == 0 {
		return
	}
	lead, trail := "\n"+d.itemIndent(container), "\n"+d.indentAt(container.StartOffset)
	if d.isInline(container) {
		lead, trail = "", ""
	}
	added := lead + strings.Join(items, ","+lead)
	// Go after any comment that follows the last item.
	at := len(strings.TrimRight(d.Text[:container.EndOffset-1], " \t\r\n"))
	siblings := Items(container)
	if len(siblings) == 0 {
		if d.onOneLine(container) {
			added += trail
		}
		d.splice(at, at, added)
		return
	}
	last := siblings[len(siblings)-1].Value
	if last.AfterExtra != nil { // the file has trailing commas
		d.splice(at, at, added+",")
		return
	}
	d.splice(last.EndOffset, at, ","+d.Text[last.EndOffset:at]+added)
}

// DeleteFunc takes the chosen elements, with the comments beside them, out of an array in one edit.
func (d *Document) DeleteFunc(array *hujson.Value, chosen func(element hujson.Value) bool) {
	list := array.Value.(*hujson.Array)
	list.Elements = slices.DeleteFunc(list.Elements, chosen)
	d.Set(array, hujson.Value{Value: list}.String())
}

// Remove takes an item out of a container, with its comma and without any comment.
func (d *Document) Remove(container, value *hujson.Value) {
	siblings := Items(container)
	i := slices.IndexFunc(siblings, func(it Item) bool { return it.Value == value })
	start, end := len(strings.TrimRight(d.Text[:siblings[i].start], " \t\r\n")), value.EndOffset
	rest := ""
	hasComma := i < len(siblings)-1 || value.AfterExtra != nil
	if hasComma {
		rest, end = string(value.AfterExtra), end+len(value.AfterExtra)+1
	}
	gap := d.Text[start:siblings[i].start]
	if strings.Contains(gap, "\n") && !strings.HasPrefix(strings.TrimLeft(rest+d.Text[end:], " \t\r"), "\n") {
		rest = gap + rest // or a line comment above would swallow what follows
	}
	if !hasComma && i > 0 {
		previous := siblings[i-1].Value
		comma := previous.EndOffset + len(previous.AfterExtra)
		start, rest = comma, d.Text[comma+1:start]+rest
	}
	d.splice(start, end, rest)
}

// IsBare reports whether a container holds nothing, not even a comment.
func (d *Document) IsBare(container *hujson.Value) bool {
	return container != nil && container.Value.Kind() != '"' && container.EndOffset-container.StartOffset > 1 &&
		strings.TrimSpace(d.Text[container.StartOffset+1:container.EndOffset-1]) == ""
}

// isInline reports whether a new item belongs on the container's own line.
func (d *Document) isInline(container *hujson.Value) bool {
	return d.onOneLine(container) && (len(Items(container)) > 0 || (len(Items(d.Root)) > 0 && d.onOneLine(d.Root)))
}

func (d *Document) itemIndent(container *hujson.Value) string {
	siblings := Items(container)
	if len(siblings) > 0 {
		return d.indentAt(siblings[len(siblings)-1].start)
	}
	return d.indentAt(container.StartOffset) + d.indentStep()
}

func (d *Document) onOneLine(value *hujson.Value) bool {
	return !strings.Contains(d.Text[value.StartOffset:value.EndOffset], "\n")
}

func (d *Document) indentAt(offset int) string {
	return text.Margin(d.Text[strings.LastIndexByte(d.Text[:offset], '\n')+1 : offset])
}

func (d *Document) indentStep() string {
	top := Items(d.Root)
	if len(top) > 0 && d.indentAt(top[0].start) != "" {
		return d.indentAt(top[0].start)
	}
	return "  "
}

// Compact encodes a value on one line, and leaves the shell's < > & readable.
func Compact[T any](value T) []byte {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // only coco's own plain structs come here
	return bytes.TrimSpace(encoded.Bytes())
}
