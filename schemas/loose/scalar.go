package loose

import (
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/cairn/cairn/schemas"
)

func setScalar(from Value, into reflect.Value, enum []string) *schemas.InputError {
	switch {
	case into.Kind() == reflect.Bool:
		return setBool(from, into)
	case into.Kind() != reflect.String:
		return setNumber(from, into)
	case from.Kind == List || from.Kind == Object:
		return mismatch(from, "text", "give one text, in quotes if it holds a colon or brackets")
	case enum == nil:
		into.SetString(from.Text)
		return nil
	}
	for _, choice := range enum {
		if SameName(choice, from.Text) {
			into.SetString(choice)
			return nil
		}
	}
	return schemas.BadInput("", from.described()+" is not a known value", "use one of "+strings.Join(enum, ", "))
}

func setBool(from Value, into reflect.Value) *schemas.InputError {
	switch strings.ToLower(strings.TrimSpace(from.Text)) {
	case "true", "yes", "on", "1":
		into.SetBool(true)
	case "false", "no", "off", "0":
		into.SetBool(false)
	default:
		return mismatch(from, "true or false", "give true or false")
	}
	return nil
}

func setNumber(from Value, into reflect.Value) *schemas.InputError {
	text := strings.TrimSpace(from.Text)
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return mismatch(from, "a number", "give digits only, such as 10")
	}
	if into.CanFloat() {
		into.SetFloat(number)
		return nil
	}
	whole, err := strconv.ParseInt(text, 10, 64)
	const largestExact = 1 << 53
	if err != nil && number == math.Trunc(number) && math.Abs(number) <= largestExact {
		whole = int64(number)
		err = nil
	}
	switch {
	case err == nil && into.CanInt() && !into.OverflowInt(whole):
		into.SetInt(whole)
	case err == nil && into.CanUint() && whole >= 0 && !into.OverflowUint(uint64(whole)):
		into.SetUint(uint64(whole))
	default:
		return mismatch(from, "a whole number in range", "give a whole number, such as 10")
	}
	return nil
}

var (
	dateLayouts = []string{"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2.1.2006", "2/1/2006", "1/2/2006", "2-1-2006", "1-2-2006",
		"2 Jan 2006", "2 January 2006", "2-Jan-2006", "Jan 2, 2006", "January 2, 2006", "Jan 2 2006", "January 2 2006", "Mon, 2 Jan 2006"}
	clockLayouts = []string{"T15:04:05", "T15:04", "T150405", " 15:04:05", " 15:04", " 3:04:05 PM", " 3:04 PM", ", 3:04:05 PM"}
	zoneLayouts  = []string{"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " UTC", " GMT", " -0700 MST"}
)

// gitDate is how `git log` prints a time.
const gitDate = "Mon Jan 2 15:04:05 2006 -0700"

// setTime reads the usual spellings of a time, as UTC if no zone is given. It refuses one with two readings.
func setTime(from Value, into *time.Time) *schemas.InputError {
	const fix = "write it as 2026-01-31 or 2026-01-31T09:30:00Z"
	if err := parseTime(from, into, fix); err != nil {
		return err
	}
	if _, err := into.MarshalJSON(); err != nil {
		return schemas.BadInput("", from.described()+" has a year or a zone out of range", fix)
	}
	return nil
}

func parseTime(from Value, into *time.Time, fix string) *schemas.InputError {
	if parsed, err := time.Parse(time.RFC3339Nano, from.Text); err == nil {
		*into = parsed
		return nil
	}
	layouts := []string{gitDate}
	for _, date := range dateLayouts {
		layouts = append(layouts, date)
		for _, clock := range clockLayouts {
			for _, zone := range zoneLayouts {
				layouts = append(layouts, date+clock+zone)
			}
		}
	}
	const longest = 64
	text := strings.ToUpper(strings.Join(strings.Fields(from.Text), " "))
	text = text[:min(len(text), longest)]
	found := false
	for _, layout := range layouts {
		parsed, err := time.Parse(layout, text)
		if err != nil {
			continue
		}
		if found && !parsed.Equal(*into) {
			return schemas.BadInput("", from.described()+" may have the day or the month first", fix)
		}
		*into = parsed.UTC()
		found = true
	}
	if !found {
		return mismatch(from, "a date", fix)
	}
	return nil
}
