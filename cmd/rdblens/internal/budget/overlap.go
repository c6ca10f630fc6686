package budget

import "strings"

// A pattern's name is read as a row of characters and these two wildcards.
const (
	anyText     rune = -1 // *
	placeholder rune = -2 // such as {int}: any text that stays between two colons
)

func symbols(name string) []rune {
	var row []rune
	open := -1 // where in row a placeholder may have begun
	for _, r := range name {
		switch {
		case r == '*':
			row, open = append(row, anyText), -1
		case r == '{':
			row, open = append(row, r), len(row)
		case r == '}' && open >= 0:
			row, open = append(row[:open], placeholder), -1
		default:
			row = append(row, r)
			if !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789", r) {
				open = -1
			}
		}
	}
	return row
}

// overlap reports whether a key could fit both names. It errs towards yes.
func overlap(name, other string) bool {
	a, b := symbols(name), symbols(other)
	wild := func(row []rune, i int) bool { return i < len(row) && row[i] < 0 }
	swallows := func(wildcard, r rune) bool { return wildcard == anyText || wildcard == placeholder && r != ':' }
	// reached[j] tells whether some text fits both a[:i] and b[:j], where a
	// wildcard at a[i] or b[j] may have taken the end of it.
	reached := make([]bool, len(b)+1)
	reached[0] = true
	for i := 0; ; i++ {
		next := make([]bool, len(b)+1)
		for j := range reached {
			if !reached[j] {
				continue
			}
			if j < len(b) && (wild(b, j) || i < len(a) && swallows(a[i], b[j])) {
				reached[j+1] = true
			}
			if i < len(a) && (wild(a, i) || j < len(b) && swallows(b[j], a[i])) {
				next[j] = true
			}
			if i < len(a) && j < len(b) && a[i] == b[j] {
				next[j+1] = true
			}
		}
		if i == len(a) {
			return reached[len(b)]
		}
		reached = next
	}
}
