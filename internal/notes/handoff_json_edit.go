package notes

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"coco/internal/userfile"
)

// handoffDoc is a HANDOFF.json that is edited in place, so that unknown keys,
// their order, comments and layout all stay.
type handoffDoc struct {
	root   hujson.Value
	object *hujson.Object
	indent string
}

func parseHandoffDoc(content string) (*handoffDoc, error) {
	if err := userfile.CheckNesting(HandoffFile, content); err != nil {
		return nil, err
	}
	root, err := hujson.Parse([]byte(cmp.Or(strings.TrimSpace(content), "{\n}") + "\n"))
	if err != nil {
		return nil, userfile.JSONError(HandoffFile, err)
	}
	doc := &handoffDoc{root: root, indent: "  "}
	if isForeignHandoff(doc.standard()) {
		return nil, foreignFile(HandoffFile)
	}
	doc.object = root.Value.(*hujson.Object)
	if members := doc.object.Members; len(members) > 0 {
		if before := string(members[0].Name.BeforeExtra); strings.Contains(before, "\n") {
			doc.indent = margin(before[strings.LastIndexByte(before, '\n')+1:])
		}
	}
	return doc, nil
}

func foreignFile(name string) error {
	return &userfile.Error{Path: name, Cause: "has none of this format's keys, so it may be another tool's, and was left alone; move it away first"}
}

func (d *handoffDoc) standard() gjson.Result { return standardJSON(d.root) }

func standardJSON(value hujson.Value) gjson.Result {
	value = value.Clone()
	value.Minimize()
	return gjson.ParseBytes(value.Pack())
}

// member returns a key's value, adding it as null if need be.
func (d *handoffDoc) member(key string) *hujson.Value {
	at := slices.IndexFunc(d.object.Members, func(m hujson.ObjectMember) bool { return m.Name.Value.(hujson.Literal).String() == key })
	if at < 0 {
		at = len(d.object.Members)
		d.object.Members = append(d.object.Members, hujson.ObjectMember{
			Name:  hujson.Value{BeforeExtra: d.newLine(1), Value: hujson.String(key)},
			Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: hujson.Literal("null")},
		})
	}
	return &d.object.Members[at].Value
}

func (d *handoffDoc) newLine(depth int) hujson.Extra {
	return hujson.Extra("\n" + strings.Repeat(d.indent, depth))
}

// setString sets a key. Given "", it only makes what is there a string.
func (d *handoffDoc) setString(key, value string) {
	member := d.member(key)
	existing := standardJSON(*member)
	if existing.Type == gjson.Number {
		value = cmp.Or(value, existing.Raw)
	}
	if value = cmp.Or(value, existing.String()); existing.Type != gjson.String || existing.Str != value {
		member.Value = hujson.Literal(quoted(value))
	}
}

// array returns a key's array. A lone value becomes its first element.
func (d *handoffDoc) array(key string) *hujson.Array {
	member := d.member(key)
	if array, isArray := member.Value.(*hujson.Array); isArray {
		return array
	}
	array := &hujson.Array{}
	if standardJSON(*member).String() != "" {
		array.Elements = []hujson.Value{{Value: member.Value}}
	}
	member.Value = array
	return array
}

func (d *handoffDoc) add(list entryList, entries []string) {
	array := d.array(list.key)
	for _, entry := range entries {
		array.Elements = append(array.Elements, hujson.Value{BeforeExtra: d.newLine(2), Value: element(entry, list.parts)})
	}
	if len(entries) > 0 && !bytes.Contains(array.AfterExtra, []byte("\n")) {
		array.AfterExtra = append(slices.Clone(array.AfterExtra), d.newLine(1)...)
	}
}

// element puts what follows an entry's first dash in the last of the parts.
func element(entry string, parts []string) hujson.ValueTrimmed {
	if len(parts) == 0 {
		return hujson.Literal(quoted(entry))
	}
	values := make([]string, len(parts))
	values[0], values[len(parts)-1], _ = strings.Cut(entry, partSeparator)
	object := &hujson.Object{}
	for i, part := range parts {
		object.Members = append(object.Members, hujson.ObjectMember{
			Name:  hujson.Value{BeforeExtra: hujson.Extra(strings.Repeat(" ", min(i, 1))), Value: hujson.String(part)},
			Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: hujson.Literal(quoted(values[i]))},
		})
	}
	return object
}

// keepOnly drops the copies that coco made of entries that are gone from
// SESSION.md. An element with anything more in it, or beside it, stays.
func (d *handoffDoc) keepOnly(list entryList, entries []string) {
	wanted := map[string]bool{}
	for _, entry := range entries {
		wanted[identity(entry)] = true
	}
	array := d.array(list.key)
	array.Elements = slices.DeleteFunc(array.Elements, func(value hujson.Value) bool {
		entry := elementText(standardJSON(value), list.parts)
		return !wanted[identity(entry)] && strings.TrimSpace(value.String()) == hujson.Value{Value: element(entry, list.parts)}.String()
	})
}

// listsSum covers the five arrays.
func (d *handoffDoc) listsSum() string {
	handoff, arrays := d.standard(), ""
	for _, list := range new(Record).lists() {
		arrays += handoff.Get(list.key).Raw
	}
	return checksum(arrays)
}

// setSums records what was written. lists is "" unless every entry is also in SESSION.md.
func (d *handoffDoc) setSums(session, lists string) {
	member := d.member(sumsKey)
	if existing := standardJSON(*member); existing.Type != gjson.Null && !existing.Get("session-md").Exists() {
		return // someone else's key
	}
	sums, _ := hujson.Parse([]byte(`{"version": 1, "session-md": "` + session + `", "lists": "` + lists + `"}`))
	member.Value = sums.Value
}
