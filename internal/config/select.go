package config

import (
	"cmp"
	"slices"
	"strings"

	"coco/internal/workspace"
)

// Select returns the entry with a key, or those of a section, or for "" all. It never returns none.
func (s *Settings) Select(name string) ([]Entry, error) {
	entries := slices.DeleteFunc(s.Entries(), func(entry Entry) bool {
		return name != "" && entry.Key != name && !strings.HasPrefix(entry.Key, name+".")
	})
	if len(entries) == 0 {
		return nil, unknownKey(name, s.table())
	}
	return entries, nil
}

// WhereToSet tells a person how to change a key, or any setting if it is not one.
func WhereToSet(key string) string {
	files := ".cocoplus/" + workspace.ConfigFile + " (this repository) or " + cmp.Or(userSettingsFile(), "your own coco/config.toml") + " (all)"
	section, name, isKey := strings.Cut(key, ".")
	if !isKey {
		return "edit " + files
	}
	return "put `" + name + " = VALUE` under [" + section + "] in " + files + ", or set COCO_" + strings.ToUpper(section+"_"+name)
}
