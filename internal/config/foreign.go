package config

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/userfile"
)

// HatchFiles are the places of hatch3r's settings; the first that exists counts.
func HatchFiles() []string { return []string{".hatch3r/hatch.json", ".agents/hatch.json"} }

// foreignFile is another tool's JSON file, of which a few keys are coco's.
type foreignFile struct {
	name    string
	content string
}

func (s *Settings) readForeign(root, name string) (file foreignFile, exists bool) {
	content, err := userfile.ReadJSON(filepath.Join(root, name))
	if err == nil && !gjson.Parse(content).IsObject() {
		content, err = "", &userfile.Error{Cause: "is not a JSON object; put its keys between { and }"}
	}
	if err != nil {
		s.unreadable(name, err)
	}
	return foreignFile{name, content}, !errors.Is(err, fs.ErrNotExist)
}

func (s *Settings) loadPlugin(root string) {
	file, _ := s.readForeign(root, ".cortex-plugin/plugin.json")
	s.applySection(file, "cocoHealth", "health")
}

func (s *Settings) loadHatch(root string) {
	for _, name := range HatchFiles() {
		file, exists := s.readForeign(root, name)
		if !exists {
			continue
		}
		model := file.get("models")
		if model.IsObject() {
			model = model.Get("default")
		}
		s.applyJSON(file, "hatch.model", model)
		s.applyJSON(file, "hatch.platform", file.get("platform"))
		s.applySection(file, "contextHealth", "hatch")
		return
	}
}

func (s *Settings) applySection(file foreignFile, name, section string) {
	object := file.get(name)
	if object.Type != gjson.Null && !object.IsObject() {
		s.Problems = append(s.Problems, Problem{file.at(object), name + " is not an object; put its keys between { and }"})
		return
	}
	object.ForEach(func(key, value gjson.Result) bool {
		s.applyJSON(file, section+"."+key.Str, value)
		return true
	})
}

func (s *Settings) applyJSON(file foreignFile, key string, value gjson.Result) {
	raw := value.String()
	if strings.TrimSpace(raw) != "" {
		s.apply(key, raw, func() string { return file.at(value) })
	}
}

func (f foreignFile) at(value gjson.Result) string {
	return located(f.name, userfile.LineAt(f.content, value.Index))
}

func (f foreignFile) get(name string) gjson.Result {
	return userfile.Member(gjson.Parse(f.content), name)
}
