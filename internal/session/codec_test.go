package session

import (
	"encoding/json"
	"errors"
	"reflect"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
)

type mixed struct {
	State   Record
	Story   Story              `json:"story"`
	Table   map[string]float64 `json:"table,omitempty"`
	Pointer *time.Time
	Skipped string `json:"-"`
}

// Each codec must read what the other wrote.
func FuzzCodecAgreesWithTheLibrary(f *testing.F) {
	f.Add("plain", int64(7), true)
	f.Add("\"quoted\"\\\n\x00<\u2028>日本😀[", int64(-1<<62), false)
	f.Fuzz(func(t *testing.T, text string, number int64, flag bool) {
		text = string([]rune(text))
		when := time.Unix(number%1e9, number%1e9).UTC()
		want := mixed{
			State: Record{ID: text, Started: when, Ended: flag, Cursor: agent.Cursor{Offset: number, Check: uint32(number)},
				Said: []string{text, ""}, Meter: Meter{Trend: [][2]int{{0, int(number)}, {}}}},
			Story: Story{Talk: Talk{Turns: []Turn{{Words: text, Role: Opens}, {}}}},
			Table: map[string]float64{text: 0.5}, Pointer: &when,
		}
		ours, ourErr := appendJSON(nil, reflect.ValueOf(&want).Elem())
		theirs, theirErr := json.Marshal(want)
		var fromOurs, fromTheirs mixed
		err := errors.Join(ourErr, theirErr, json.Unmarshal(ours, &fromOurs), readJSON(gjson.ParseBytes(theirs), reflect.ValueOf(&fromTheirs).Elem()))
		if err != nil || !reflect.DeepEqual(fromOurs, want) || !reflect.DeepEqual(fromTheirs, want) {
			t.Errorf("%v\nwrote %s\n read %+v\n want %+v", err, ours, fromTheirs, want)
		}
	})
}
