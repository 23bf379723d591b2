package text

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// Number writes n with thousands separators.
func Number(n int) string {
	if n < 0 {
		return "-" + Number(-max(n, -math.MaxInt))
	}
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Count writes n and a noun that takes a plain "s" in the plural.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Number(n) + " " + noun + "s"
}

// Percent writes a fraction as a whole percentage.
func Percent(fraction float64) string {
	return strconv.Itoa(int(math.Round(fraction*100))) + "%"
}

// Ago says roughly how long before now something happened.
func Ago(then, now time.Time) string {
	switch age := now.Sub(then); {
	case age < -time.Minute:
		return "at " + then.UTC().Format(time.RFC3339)
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return Count(int(age.Minutes()), "minute") + " ago"
	case age < 48*time.Hour:
		return Count(int(age.Hours()), "hour") + " ago"
	default:
		return Count(int(age.Hours()/24), "day") + " ago"
	}
}

// Paths joins the first limit file names and counts the rest.
func Paths(names []string, limit int) string {
	shown := make([]string, 0, limit)
	for _, name := range names[:min(limit, len(names))] {
		shown = append(shown, Path(name))
	}
	list := strings.Join(shown, ", ")
	if more := len(names) - len(shown); more > 0 {
		list += " and " + Number(more) + " more"
	}
	return list
}

// Bytes writes a size as people say it.
func Bytes(n int64) string {
	size, unit := float64(n), 0
	units := [...]string{"bytes", "KiB", "MiB", "GiB", "TiB"}
	for ; size >= 1024 && unit < len(units)-1; unit++ {
		size /= 1024
	}
	if unit == 0 || size >= 10 {
		return strconv.Itoa(int(math.Round(size))) + " " + units[unit]
	}
	return strconv.FormatFloat(size, 'f', 1, 64) + " " + units[unit]
}
