package batch

import (
	"errors"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rdblens/rdblens/cmd/rdblens/internal/bucket"
	"github.com/rdblens/rdblens/cmd/rdblens/internal/source"
)

// Naming says how a dump's path gives its instance. The zero Naming takes the
// whole path, less what changes from one night to the next.
type Naming struct {
	// Name is the instance, or with Regex what its name starts with.
	Name string
	// Regex finds the name in the path: its groups, or else all that it matches.
	Regex *regexp.Regexp
}

func (n Naming) instance(name string) (string, error) {
	if n.Regex == nil && n.Name != "" {
		return n.Name, nil
	}
	if n.Regex == nil {
		if instance := timeless(name); instance != "" {
			return instance, nil
		}
		return "dump", nil
	}
	parts := n.Regex.FindStringSubmatch(absolute(name))
	if len(parts) > 1 {
		parts = parts[1:]
	}
	if found := join(parts...); found != "" {
		return join(n.Name, found), nil
	}
	return "", errors.New("--instance-regex finds no name in " + absolute(name))
}

func join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "/")
}

// absolute is the same however a file was reached, links aside.
func absolute(name string) string {
	if bucket.IsURL(name) {
		return "s3" + name[len("s3"):]
	}
	if full, err := filepath.Abs(name); err == nil {
		name = full
	}
	return filepath.ToSlash(name)
}

// timeless returns a path without its dates, times, rotation and extensions.
// The rest all stays: two instances under one name would hide each other's keys.
func timeless(name string) string {
	name = strings.TrimPrefix(absolute(name), "s3://")
	folder, file := path.Split(name)
	parts := strings.Split(withoutTimes(folder+rules().copySuffix.ReplaceAllString(file, "$1")), "/")
	for i, part := range parts {
		part, _ = source.Stem(part)
		part = strings.Trim(rules().rotation.ReplaceAllString(part, timeMark), timeMark+" -_")
		if part = rules().gap.ReplaceAllString(part, "-"); part == "dump" && i == len(parts)-1 {
			part = ""
		}
		parts[i] = strings.Trim(part, ".-")
	}
	return join(parts...)
}

// timeMark stands where a time was. No path holds it.
const timeMark = "\x00"

func withoutTimes(name string) string {
	for {
		// Matches that follow each other share the character between them.
		marked := rules().time.ReplaceAllString(name, "${1}"+timeMark+"${2}")
		if marked == name {
			return rules().months.ReplaceAllString(name, "/$1") // folders that only sort dated files
		}
		name = marked
	}
}

type pathRules struct{ copySuffix, months, time, rotation, gap *regexp.Regexp }

var rules = sync.OnceValue(func() pathRules {
	const (
		year, month, day = `20\d\d`, `(?:0[1-9]|1[0-2])`, `(?:0[1-9]|[12]\d|3[01])`
		hour, sixty      = `(?:[01]\d|2[0-3])`, `[0-5]\d`
		zone             = `(?:Z|UTC|\+\d\d:?\d\d|-\d\d:\d\d)?`

		// After a date, -0001 to -0099 are shards, as ElastiCache numbers them, and /1234 may be a port.
		hourMinute = `T?` + hour + sixty + `|[-_. ](?:(?:0[1-9]|1\d|2[0-3])` + sixty + `|0000)`
		clock      = `(?:[-T_. /]?` + hour + `(?:[-:_.h]` + sixty + `(?:[-:_.m]` + sixty + `s?)?|` + sixty + sixty + `)(?:\.\d{3,9})?|` +
			hourMinute + `|T?` + hour + `)` + zone
		date = year + `[-_./]` + month + `[-_./]` + day + `|` + year + month + day + `|` + day + `[-_.]` + day + `[-_.]` + year +
			`|` + year + `-` + month + `/` + day
		unix = `1[4-9]\d{8}(?:\d{3})?`
	)
	return pathRules{
		copySuffix: regexp.MustCompile(`(?i)(\.rdb)(?:\.\d{1,3}|\.bak|\.old|~)+(?:\.[a-z]\w*)?$`),
		months:     regexp.MustCompile(`/` + year + `[-/]` + month + `/([^/]*\x00)`),
		time:       regexp.MustCompile(`(^|\D)(?:(?:` + date + `)(?:` + clock + `)?|` + unix + `)(\D|$)`),
		rotation: regexp.MustCompile(`(?i)\.rdb[-_.]?\x00|` +
			`(?:^|[-_.])(?:latest|(?:mon|tues|wednes|thurs|fri|satur|sun)day)$|` +
			`^(?:current|(?:hourly|daily|weekly|monthly|yearly)(?:\.\d+)?|(?:dt|date|year|month|day|hour)=[\d\x00]+|` +
			`appendonlydir|appendonly\.aof(?:\.\d+\.base)?)$`),
		gap: regexp.MustCompile(`[-_. \x00]*\x00[-_. \x00]*`),
	}
})
