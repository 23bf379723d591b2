package clock

import (
	"strings"
	"time"
	"unicode"

	"coco/internal/text"
)

// cutClock takes the time of day and its zone out of a lower-case date. It
// returns the rest, and how long after that day's midnight in UTC the time is.
func cutClock(s string) (day string, sinceMidnight time.Duration, cause string) {
	colon := strings.IndexByte(s, ':')
	if colon < 0 {
		return s, 0, ""
	}
	day = strings.TrimRightFunc(s[:colon], text.IsDigit)
	rest := strings.TrimLeft(s[colon:], "0123456789:.")
	if len(rest) > 1 && rest[0] == ',' && text.IsDigit(rune(rest[1])) {
		rest = strings.TrimLeftFunc(rest[1:], text.IsDigit) // a fraction with a decimal comma
	}
	clock := strings.TrimRight(s[len(day):len(s)-len(rest)], ".")
	layout := "15:04"
	if strings.Count(clock, ":") == 2 {
		layout += ":05"
	}
	read, err := time.Parse(layout, clock)
	if err != nil {
		return "", 0, "has no valid time of day"
	}
	sinceMidnight = read.Sub(time.Date(0, time.January, 1, 0, 0, 0, 0, time.UTC))
	var offset time.Duration
	numeric := false
	for word := range strings.FieldsSeq(strings.NewReplacer(",", " ", ".m.", "m").Replace(rest)) {
		given, isOffset := zoneOffset(word)
		switch {
		case word == "pm" && read.Hour() < 12:
			sinceMidnight += 12 * time.Hour
		case word == "am" && read.Hour() == 12:
			sinceMidnight -= 12 * time.Hour
		case word == "am" || word == "pm" || (numeric && isZoneName(word)):
		case isOffset:
			offset, numeric = given, true
		case isZoneName(word):
			offset, isOffset = namedZone(word)
			if !isOffset {
				return "", 0, "has a time zone, " + strings.ToUpper(word) + ", that is ambiguous or unknown"
			}
		default:
			day += " " + word
		}
	}
	return day, sinceMidnight - offset, ""
}

// zoneOffset reads +02:00, +0200, +02 and UTC+2.
func zoneOffset(word string) (time.Duration, bool) {
	word = strings.TrimPrefix(strings.TrimPrefix(word, "utc"), "gmt")
	if len(word) == 2 || (len(word) > 2 && word[2] == ':') {
		word = word[:1] + "0" + word[1:]
	}
	for _, layout := range []string{"-07:00", "-0700", "-07"} {
		if read, err := time.Parse(layout, word); err == nil {
			_, seconds := read.Zone()
			return time.Duration(seconds) * time.Second, true
		}
	}
	return 0, false
}

func isZoneName(word string) bool {
	short := len(word) >= 2 && len(word) <= 4 && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
	return text.Words("z utc msk").Has(word) || (short && word[len(word)-1] == 't' && !text.Words("at oct sat sept").Has(word))
}

// namedZone knows the abbreviations that mean one thing; CST and IST do not.
func namedZone(name string) (time.Duration, bool) {
	for hours, names := range map[time.Duration]string{
		-10: "hst", -8: "pst", -7: "pdt mst", -6: "mdt", -5: "est cdt", -4: "edt", -3: "brt", 0: "z ut utc gmt wet",
		1: "cet west bst", 2: "cest eet sast", 3: "eest msk", 8: "sgt hkt awst", 9: "jst kst", 10: "aest", 11: "aedt", 12: "nzst", 13: "nzdt",
	} {
		if text.Words(names).Has(name) {
			return hours * time.Hour, true
		}
	}
	return 0, false
}
