package codex

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/BurntSushi/toml"

	"coco/internal/agent"
	"coco/internal/userfile"
)

// trustConfig is the part of Codex's config.toml that decides whether hooks run.
type trustConfig struct {
	Features struct{ Hooks *bool }
	Projects map[string]struct {
		TrustLevel string `toml:"trust_level"`
	}
	Hooks struct {
		State map[string]struct {
			Enabled     *bool
			TrustedHash string `toml:"trusted_hash"`
		}
	}
}

type hooksFile struct {
	Description string
	Hooks       map[string][]json.RawMessage
}

func obstacles(root, file string, env agent.Env) []agent.Obstacle {
	var hooks hooksFile
	data, _ := userfile.ReadBytes(file)
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&hooks); err != nil {
		return []agent.Obstacle{{
			Cause: fmt.Sprintf("Codex rejects %s (%v)", file, err),
			Fix:   `keep only "hooks" and "description" at the top`,
		}}
	}
	var trust trustConfig
	path := filepath.Join(configDir(env), "config.toml")
	content, err := userfile.Read(path)
	if err == nil {
		_, err = toml.Decode(content, &trust)
	}
	step, forUser := Adapter{}.Setup().TrustStep, file == userPlace(env).File
	if forUser {
		step = userPlace(env).TrustStep
	}
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return []agent.Obstacle{{Cause: fmt.Sprintf("%s cannot be read (%v)", path, err), Fix: "correct it"}}
	case trust.Features.Hooks != nil && !*trust.Features.Hooks:
		return []agent.Obstacle{{Cause: path + " switches hooks off", Fix: "remove `hooks = false` from [features]"}}
	case !forUser && !trust.trustsFolder(root):
		return []agent.Obstacle{{Cause: "the folder is not trusted, so Codex runs no hook and does not say so", Fix: step, NeverRun: err != nil}}
	}
	events := trust.untrusted(file, hooks)
	if len(events) > 0 {
		return []agent.Obstacle{{Cause: "Codex skips hooks that are not trusted or are switched off: " + strings.Join(events, ", "), Fix: step + " (or see /hooks)", NeverRun: err != nil}}
	}
	return nil
}

func (t trustConfig) trustsFolder(root string) bool {
	for folder, project := range t.Projects {
		if project.TrustLevel == "trusted" && sameKey(folder, root) {
			return true
		}
	}
	return false
}

// sameKey compares keys that start with a path. On Windows, Codex may write it in lower case.
func sameKey(written, wanted string) bool {
	return written == wanted || (!strings.HasPrefix(wanted, "/") && strings.EqualFold(written, wanted))
}

// allows reports whether the entry under a key is trusted as it now stands, and switched on.
func (t trustConfig) allows(key, hash string) bool {
	for written, state := range t.Hooks.State {
		if sameKey(written, key) && state.TrustedHash == hash {
			return state.Enabled == nil || *state.Enabled
		}
	}
	return false
}

// untrusted names the events whose coco entry Codex will not run.
func (t trustConfig) untrusted(file string, hooks hooksFile) []string {
	var events []string
	for _, event := range slices.Sorted(maps.Keys(hooks.Hooks)) {
		for g, raw := range hooks.Hooks[event] {
			var group agent.Entry
			_ = json.Unmarshal(raw, &group) // a group in another shape is not coco's
			for e, entry := range group.Hooks {
				runs := t.allows(fmt.Sprintf("%s:%s:%d:%d", file, eventKey(event), g, e), trustHash(event, group.Matcher, entry))
				if strings.Contains(entry.Command, " hook codex") && !runs {
					events = append(events, event)
				}
			}
		}
	}
	return events
}

// trustHash is how Codex remembers an entry.
func trustHash(event, matcher string, entry agent.Entry) string {
	var identity bytes.Buffer
	encoder := json.NewEncoder(&identity)
	encoder.SetEscapeHTML(false)
	handler := map[string]any{"async": false, "command": entry.Command, "timeout": cmp.Or(entry.Timeout, 600), "type": entry.Type}
	group := map[string]any{"event_name": eventKey(event), "hooks": []any{handler}}
	if matcher != "" {
		group["matcher"] = matcher
	}
	_ = encoder.Encode(group) // maps encode with sorted keys
	return fmt.Sprintf("sha256:%x", sha256.Sum256(bytes.TrimSpace(identity.Bytes())))
}

// eventKey turns PostToolUse into post_tool_use.
func eventKey(event string) string {
	var key strings.Builder
	for i, letter := range event {
		if i > 0 && unicode.IsUpper(letter) {
			key.WriteByte('_')
		}
		key.WriteRune(unicode.ToLower(letter))
	}
	return key.String()
}
