package task

import (
	"encoding/json"
	"errors"
	"regexp"

	"coco/internal/secret"
	"coco/internal/session"
)

// Carried is a task on its way to another machine.
type Carried struct {
	Note  string        `json:"note,omitempty"`
	Story session.Story `json:"story"`
	// Follows is the id of the checkpoint that the sender had last taken in, if any.
	Follows string `json:"follows,omitempty"`
}

// HasTask reports whether it says what was asked for.
func (c Carried) HasTask() bool { return c.Story.Talk.Task().Request != "" }

// Pack encodes the task that has just been saved, or where that is none, the latest. Secrets are masked.
func (k Keeper) Pack(follows string) (data []byte, hasTask bool, err error) {
	saved, err := k.NewSave("")
	if err != nil {
		return nil, false, err
	}
	carried := Carried{saved.Note, saved.Story, follows}
	threads, _ := k.threads() // a damaged one is for `coco resume` to report
	for _, t := range threads {
		if !carried.HasTask() && t.task() != "" {
			carried.Story = t.story()
		}
	}
	data, err = json.Marshal(carried)
	return maskStrings(data), carried.HasTask(), err
}

// ReadCarried decodes what Pack gave, on a machine that has no reason to trust it.
func ReadCarried(data []byte) (carried Carried, err error) {
	if json.Unmarshal(maskStrings(data), &carried) != nil {
		return carried, errors.New("its task cannot be read")
	}
	return carried, nil
}

// TakeIn saves a carried task as the latest, under a name that no session of this machine has.
func (k Keeper) TakeIn(name string, carried Carried) error {
	head, err := k.git().Head()
	if err != nil {
		return err
	}
	return k.Write(&Saved{Version: savedVersion, Session: name, Time: k.Now, Branch: head.Branch, Head: head.Commit, Note: carried.Note, Story: carried.Story})
}

// maskStrings makes every string of some JSON fit to be shown, whichever field has it.
func maskStrings(data []byte) []byte {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"`).ReplaceAllFunc(data, func(quoted []byte) []byte {
		var content string
		if json.Unmarshal(quoted, &content) != nil {
			return quoted
		}
		masked, _ := json.Marshal(secret.Shown(content)) // a string always encodes
		return masked
	})
}
