package clock

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"coco/internal/text"
)

// Parse reads a date, with or without a time, as people write them. No zone
// means UTC. One that can be read in two ways is refused, with both readings.
// The error quotes s, so a caller only has to put the key's name before it.
func Parse(s string) (time.Time, error) {
	if date, err := time.Parse(time.RFC3339Nano, s); err == nil {
		return date.UTC(), nil
	}
	written, _, _ := strings.Cut(s, " #")
	written = strings.Trim(text.Line(written), " \"'`*_“”‘’")
	if date, ok := unixDate(written); ok {
		return date, nil
	}
	date, cause := readDate(strings.ToLower(written))
	if cause != "" {
		return time.Time{}, fmt.Errorf("%q %s; write it as YYYY-MM-DDThh:mm:ssZ", text.Clip(written, 60), cause)
	}
	return date.UTC(), nil
}

const notADate = "is not a date"

// unixDate reads the seconds or milliseconds since 1970 that programs write.
func unixDate(s string) (time.Time, bool) {
	count, err := strconv.ParseUint(s, 10, 63)
	switch {
	case err == nil && len(s) == 10 && s[0] == '1':
		return time.Unix(int64(count), 0).UTC(), true
	case err == nil && len(s) == 13 && s[0] == '1':
		return time.UnixMilli(int64(count)).UTC(), true
	}
	return time.Time{}, false
}

func readDate(s string) (date time.Time, cause string) {
	for _, layout := range []string{"20060102t150405Z0700", "20060102t150405", "20060102-150405", "20060102150405", "20060102"} {
		if date, err := time.Parse(layout, strings.Replace(s, "z", "Z", 1)); err == nil {
			return date, ""
		}
	}
	// A remark may follow, as in "2026-03-10 (after the review)".
	if before, remark, found := strings.Cut(s, " ("); found {
		s = before
		name := strings.TrimSuffix(remark, ")")
		if isZoneName(name) {
			s += " " + name
		}
	}
	day, sinceMidnight, cause := cutClock(s)
	if cause != "" {
		return time.Time{}, cause
	}
	date, cause = readDay(day)
	return date.Add(sinceMidnight), cause
}

func readDay(s string) (date time.Time, cause string) {
	var numbers []string
	month := 0
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return strings.ContainsRune(" ,./-–‑@年月日", r) }) {
		digits := word[:len(word)-len(strings.TrimLeftFunc(word, text.IsDigit))]
		suffix := word[len(digits):]
		switch {
		case digits != "" && (suffix == "" || text.Words("st nd rd th t").Has(suffix)):
			numbers = append(numbers, digits)
		case month == 0 && nameIndex(word, monthNames) > 0:
			month = nameIndex(word, monthNames)
		case nameIndex(word, dayNames) == 0 && !text.Words("at of on the utc gmt z").Has(word):
			return time.Time{}, notADate
		}
	}
	last := len(numbers) - 1
	switch {
	case (month == 0 && last != 2) || (month != 0 && last != 1):
		return time.Time{}, notADate
	case len(numbers[0]) != 4 && len(numbers[last]) != 4:
		return time.Time{}, "is ambiguous without a four-digit year"
	case month != 0 && len(numbers[0]) == 4:
		return calendarDay(numbers[0], strconv.Itoa(month), numbers[1])
	case month != 0:
		return calendarDay(numbers[1], strconv.Itoa(month), numbers[0])
	case len(numbers[0]) == 4:
		return calendarDay(numbers[0], numbers[1], numbers[2])
	}
	dayFirst, dayFirstFault := calendarDay(numbers[2], numbers[1], numbers[0])
	monthFirst, monthFirstFault := calendarDay(numbers[2], numbers[0], numbers[1])
	switch {
	case dayFirstFault != "":
		return monthFirst, monthFirstFault
	case monthFirstFault != "", dayFirst.Equal(monthFirst), strings.Count(s, ".") >= 2: // where dots are used, the day comes first
		return dayFirst, ""
	}
	return time.Time{}, "is ambiguous: it may be " + monthFirst.Format("2 January") + " or " + dayFirst.Format("2 January")
}

func calendarDay(year, month, day string) (date time.Time, cause string) {
	date, err := time.Parse("2006-1-2", year+"-"+month+"-"+day)
	if err != nil {
		return time.Time{}, "is not a day of the calendar"
	}
	return date, ""
}

const (
	monthNames = "january february march april may june july august september october november december"
	dayNames   = "monday tuesday wednesday thursday friday saturday sunday"
)

// nameIndex finds a word, which may be cut short, among names. The first is 1.
func nameIndex(word, names string) int {
	for i, name := range strings.Fields(names) {
		if len(word) >= 3 && strings.HasPrefix(name, word) {
			return i + 1
		}
	}
	return 0
}
