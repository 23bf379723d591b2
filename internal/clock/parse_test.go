package clock

import (
	"strings"
	"testing"
	"time"
)

func TestParse(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2026-03-14T15:04:00Z": {
			"2026-03-14T15:04:00Z", "2026-03-14T15:04:00+00:00", "2026-03-14t15:04:00z", "2026-03-14 15:04", "2026-03-14T15:04",
			"2026-03-14T17:04:00+0200", "2026-03-14 17:04 +02", "2026-03-14 20:34 UTC+5:30", "2026-03-14T10:04-05:00", "2026-03-14 15:04:00 UTC",
			`"2026-03-14T15:04:00Z"   # resumed`, "2026/03/14 15:04", "14/03/2026 15:04", "3/14/2026 3:04 PM", "3/14/2026, 3:04:00\u202fp.m.",
			"14.03.2026 15:04", "March 14th, 2026 at 3:04pm", "14 Mar 2026 16:04 CET", "Sat, 14 Mar 2026 15:04:00 GMT", "Sat Mar 14 08:04:00 PDT 2026",
			"Sat Mar 14 16:04:00 2026 +0100", "20260314T150400Z", "1773500640", "1773500640000", "2026-03-14 23:04:00 +0800 CST",
			"2026-03-14 15:04:00,000", "2026年3月14日 15:04", "2026-03-14 16:04 (CET)", "2026-03-14 15:04 (after review)", "15:04 14 March 2026",
			"Sat Mar 14 2026 16:04:00 GMT+0100 (Central European Standard Time)",
		},
		"2026-03-03T00:00:00Z": {"2026-03-03", "2026-3-3", "03/03/2026", "3-Mar-2026", "20260303", "3.3.2026", "March 3, 2026 12:00 AM"},
		"2026-04-03T00:00:00Z": {"03.04.2026"},
	} {
		for _, spelling := range spellings {
			if got, err := Parse(spelling); err != nil || got.Format(time.RFC3339) != want {
				t.Errorf("Parse(%q) = %v, %v; want %s", spelling, got, err, want)
			}
		}
	}
}

func TestParseNamesTheCause(t *testing.T) {
	for written, cause := range map[string]string{
		"03/04/2026": "may be 4 March or 3 April", "03-04-2026 10:00": "ambiguous", "14/03/26": "four-digit year", "2026-02-30": "calendar",
		"2026-03-14 25:00": "time of day", "2026-03-14 10:00 IST": "IST", "YYYY-MM-DD": "not a date", "yesterday": "not a date", "": "not a date",
	} {
		if _, err := Parse(written); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("Parse(%q) = %v; want an error with %q", written, err, cause)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("Sat Mar 14 08:04:00 PDT 2026")
	f.Add("3/14/2026, 3:04:00 p.m. UTC+5:30")
	f.Fuzz(func(t *testing.T, written string) {
		date, err := Parse(written)
		if err != nil || date.Year() < 0 || date.Year() > 9999 {
			return
		}
		if again, err := Parse(date.Format(time.RFC3339Nano)); err != nil || !again.Equal(date) {
			t.Errorf("%q gave %v, which reads back as %v, %v", written, date, again, err)
		}
	})
}
