package agent

import (
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/agent/rawjson"
	"coco/internal/text"
)

const (
	maxMentions     = 200
	maxMentionBytes = 1024
	maxInputDepth   = 4
)

// FindMentions fills in the Mentions of the calls whose tools coco does not know.
func (e Event) FindMentions(env Env) {
	for i, call := range e.Calls {
		if call.Kind == OtherCall && call.Command == "" && !call.OnlyLooks {
			found := mentions{dir: e.Dir, env: env}
			found.search("", gjson.Parse(call.Input), 0)
			e.Calls[i].Mentions = found.paths
		}
	}
}

type mentions struct {
	dir   string
	env   Env
	paths []string
}

// search visits a JSON value, which is an argument of that name or a part of one.
func (m *mentions) search(name string, value gjson.Result, depth int) {
	switch {
	case len(m.paths) >= maxMentions || depth > maxInputDepth:
	case value.IsObject():
		for _, field := range rawjson.Split(value) {
			if field.Raw[0] != '"' || len(field.Raw) <= maxMentionBytes { // a file's content is not worth unescaping
				m.search(field.Key, gjson.Parse(field.Raw), depth+1)
			}
		}
	case value.IsArray():
		for _, item := range rawjson.Items(value) {
			m.search(name, item, depth+1)
		}
	case isPathLike(name, value.Str):
		m.add(value.Str)
	}
}

func (m *mentions) add(name string) {
	if below, isInHome := strings.CutPrefix(name+"/", "~/"); isInHome {
		name = InHome(m.env, below)
	}
	for _, whole := range Absolute(m.dir, URLPath(name)) {
		if !slices.Contains(m.paths, whole) {
			m.paths = append(m.paths, whole)
		}
	}
}

// isPathLike goes by the argument's name, or else by the look of its value.
func isPathLike(name, value string) bool {
	if value == "" || len(value) > maxMentionBytes || strings.ContainsAny(value, "\n\x00") {
		return false
	}
	if strings.Contains(value, "://") {
		return strings.HasPrefix(value, "file://")
	}
	const pathNames text.Words = "path file dir folder source src dest target output cwd root"
	if pathNames.AnyIn(strings.ToLower(name)) || text.HasAnyPrefix(value, "/", "./", "../", "~/") || hasDrive(value) {
		return true
	}
	return !strings.Contains(value, " ") && (strings.Contains(value, "/") || len(path.Ext(value)) > 1)
}
