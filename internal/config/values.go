package config

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
)

// value is a field that every layer can set from text.
type value interface {
	set(raw string) error
	json() string
}

type toggle bool

func (t *toggle) set(raw string) error {
	switch strings.ToLower(raw) {
	case "true", "yes", "on", "1":
		*t = true
	case "false", "no", "off", "0":
		*t = false
	default:
		return errors.New("write true or false")
	}
	return nil
}

func (t *toggle) json() string { return strconv.FormatBool(bool(*t)) }

type threshold float64

func (t *threshold) set(raw string) error {
	digits, percent := strings.CutSuffix(raw, "%")
	share, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(digits), ",", ".", 1), 64)
	if percent || share > 1 {
		share /= 100
	}
	if err != nil || math.IsNaN(share) || share < 0.01 || share > 1 {
		return errors.New(`write a share of the window from 1% to 100%, as 0.6, 60 or "60%"`)
	}
	*t = threshold(share)
	return nil
}

func (t *threshold) json() string { return numberOrNull(float64(*t)) }

type tokens int

func (t *tokens) set(raw string) error {
	digits, scale := strings.ToLower(raw), 1.0
	if number, found := strings.CutSuffix(digits, "k"); found {
		digits, scale = number, 1e3
	} else if number, found := strings.CutSuffix(digits, "m"); found {
		digits, scale = number, 1e6
	}
	if digits == "auto" {
		digits = "0"
	}
	count, err := strconv.ParseFloat(ungroup(strings.TrimSpace(digits)), 64)
	count = math.Round(count * scale)
	// The floor also catches "200.000", which would otherwise read as 200.
	if err != nil || math.IsNaN(count) || (count != 0 && count < 1000) || count > 1e9 {
		return errors.New(`write a number of tokens, 1,000 or more, as 200000 or "200k"`)
	}
	*t = tokens(count)
	return nil
}

func (t *tokens) json() string { return numberOrNull(float64(*t)) }

// ungroup drops thousands separators, but only from whole groups of three.
func ungroup(digits string) string {
	groups := strings.FieldsFunc(digits, func(r rune) bool { return strings.ContainsRune(",_' \u00a0\u202f", r) })
	if len(groups) < 2 || slices.ContainsFunc(groups[1:], func(group string) bool { return len(group) != 3 }) {
		return digits
	}
	return strings.Join(groups, "")
}

type turns int

func (t *turns) set(raw string) error {
	count, err := strconv.ParseFloat(raw, 64)
	if err != nil || count < 1 || count > 1e6 || count != math.Trunc(count) {
		return errors.New("write a whole number of turns, 1 or more")
	}
	*t = turns(count)
	return nil
}

func (t *turns) json() string { return numberOrNull(float64(*t)) }

type word string

func (w *word) set(raw string) error {
	*w = word(raw)
	return nil
}

func (w *word) json() string { return stringOrNull(string(*w)) }

type choice struct {
	field   *string
	options string // separated by spaces
}

func (c choice) set(raw string) error {
	options, picked := strings.Fields(c.options), strings.ToLower(raw)
	if !slices.Contains(options, picked) {
		return errors.New("write one of " + strings.Join(options, ", "))
	}
	*c.field = picked
	return nil
}

func (c choice) json() string { return stringOrNull(*c.field) }

func numberOrNull(number float64) string {
	if number == 0 {
		return "null"
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

func stringOrNull(s string) string {
	quoted, err := json.Marshal(s)
	if s == "" || err != nil {
		return "null"
	}
	return string(quoted)
}
