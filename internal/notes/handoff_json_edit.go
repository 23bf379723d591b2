package notes

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"coco/internal/jsonedit"
	"coco/internal/userfile"
)

// handoffDoc is a HANDOFF.json that is edited in place.
type handoffDoc struct{ *jsonedit.Document }

func parseHandoffDoc(content string) (handoffDoc, error) {
	doc, err := jsonedit.Parse(HandoffFile, content)
	if err == nil && isForeignHandoff(standardJSON(doc.Root)) {
		err = foreignFile(HandoffFile)
	}
	return handoffDoc{doc}, err
}

func foreignFile(name string) error {
	return &userfile.Error{Path: name, Cause: "has none of this format's keys, so it may be another tool's, and was left alone; move it away first"}
}

func (d handoffDoc) standard() gjson.Result { return standardJSON(d.Root) }

func standardJSON(value *hujson.Value) gjson.Result {
	minimal := value.Clone()
	minimal.Minimize()
	return gjson.ParseBytes(minimal.Pack())
}

// member returns a key's value, adding it as null if need be.
func (d handoffDoc) member(key string) *hujson.Value {
	if jsonedit.Member(d.Root, key) == nil {
		d.Add(d.Root, key, []byte("null"))
	}
	return jsonedit.Member(d.Root, key)
}

// setString sets a key. Given "", it only makes what is there a string.
func (d handoffDoc) setString(key, value string) {
	member := d.member(key)
	existing := standardJSON(member)
	if existing.Type == gjson.Number {
		value = cmp.Or(value, existing.Raw)
	}
	value = cmp.Or(value, existing.String())
	if existing.Type != gjson.String || existing.Str != value {
		d.Set(member, quoted(value))
	}
}

// array returns a key's array. A lone value becomes its first element.
func (d handoffDoc) array(key string) *hujson.Value {
	member := d.member(key)
	switch {
	case member.Value.Kind() == '[':
	case standardJSON(member).String() == "":
		d.Set(member, "[]")
	default:
		d.Set(member, "["+d.Text[member.StartOffset:member.EndOffset]+"]")
	}
	return d.member(key)
}

func (d handoffDoc) add(list entryList, entries []string) {
	var elements []string
	for _, entry := range entries {
		elements = append(elements, element(entry, list.parts))
	}
	d.Append(d.array(list.key), elements...)
}

// element puts what follows an entry's first dash in the last of the parts.
func element(entry string, parts []string) string {
	if len(parts) == 0 {
		return quoted(entry)
	}
	members := make([]string, len(parts))
	members[0], members[len(parts)-1], _ = strings.Cut(entry, partSeparator)
	for i, part := range parts {
		members[i] = quoted(part) + ": " + quoted(members[i])
	}
	return "{" + strings.Join(members, ", ") + "}"
}

// keepOnly drops the copies that coco made of entries that are gone from
// SESSION.md. An element with anything more in it, or beside it, stays.
func (d handoffDoc) keepOnly(list entryList, entries []string) {
	wanted := map[string]bool{}
	for _, entry := range entries {
		wanted[identity(entry)] = true
	}
	d.DeleteFunc(d.array(list.key), func(value hujson.Value) bool {
		entry := elementText(standardJSON(&value), list.parts)
		return !wanted[identity(entry)] && strings.TrimSpace(value.String()) == element(entry, list.parts)
	})
}

// listsSum covers the five arrays.
func (d handoffDoc) listsSum() string {
	handoff, arrays := d.standard(), ""
	for _, list := range new(Record).lists() {
		arrays += handoff.Get(list.key).Raw
	}
	return checksum(arrays)
}

// setSums records what was written. lists is "" unless every entry is also in SESSION.md.
func (d handoffDoc) setSums(session, lists string) {
	member := d.member(sumsKey)
	existing := standardJSON(member)
	if existing.Type == gjson.Null || existing.Get("session-md").Exists() { // or the key is someone else's
		d.Set(member, fmt.Sprintf(`{"version": 1, "session-md": %q, "lists": %q}`, session, lists))
	}
}
