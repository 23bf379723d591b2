package config

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

// Whatever the files hold, every setting stays usable and names its source.
func FuzzLayers(f *testing.F) {
	f.Add("version = 1\n[health]\nwindow = '200k'\nwarn_threshold = nan\n[[hatch]]\na.b = {c = [1]}\n")
	f.Add(`{"cocoHealth": {"warnThreshold": "1e999%"}, "models": {"default": "\u0000"}, "contextHealth": {"turnLimit": 3}}`)
	root := f.TempDir()
	files := []string{".cortex-plugin/plugin.json", ".hatch3r/hatch.json", "config.toml"}
	f.Fuzz(func(t *testing.T, content string) {
		for _, name := range files {
			path := filepath.Join(root, name)
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
				t.Fatal(err)
			}
		}
		s := Defaults()
		s.loadPlugin(root)
		s.loadHatch(root)
		s.loadTOML(filepath.Join(root, files[2]), files[2])
		s.checkThresholdOrder()
		if health := s.Health; !(health.WarnThreshold > 0 && health.CriticalThreshold <= 1 && health.Window >= 0) {
			t.Errorf("%q gives %+v", content, health)
		}
		for _, entry := range s.Entries() {
			if !json.Valid([]byte(entry.Value)) || entry.Source == "" {
				t.Errorf("%q gives %+v", content, entry)
			}
		}
	})
}
