package parser_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A builtKey is a record, and what went into it.
type builtKey struct {
	record, name string
	elements     int
	parts        []string
}

// randomText favours the edges of each form of integer and length.
func randomText(random *rand.Rand) string {
	switch random.IntN(8) {
	case 0:
		return strconv.FormatInt(int64(random.Uint64())>>random.IntN(64), 10)
	case 1:
		return strconv.FormatInt(int64(1-2*random.IntN(2))<<random.IntN(64)+random.Int64N(3)-1, 10)
	case 2:
		return strconv.FormatInt(int64(math.Pow10(random.IntN(19)))+random.Int64N(2)-1, 10)
	case 3:
		return []string{"", "-0", "+1", "01", " 1", "1.0", "\x00", "\xFF", "18446744073709551615"}[random.IntN(9)]
	case 4:
		edges := []int{31, 63, 63, 125, 125, 251, 254, 4095, 16380}
		return prose(random, edges[random.IntN(1+random.IntN(len(edges)))]+random.IntN(5)-1)
	}
	return prose(random, random.IntN(30))
}

// A keyBuilder draws the elements of a key, and notes each.
type keyBuilder struct {
	builtKey
	random *rand.Rand
}

func (b *keyBuilder) text(role string) string {
	text := randomText(b.random)
	b.parts = append(b.parts, role+":"+text)
	return text
}

func (b *keyBuilder) stored(text string) string {
	if b.random.IntN(2) == 0 {
		return S(text)
	}
	return shortS(text)
}

func (b *keyBuilder) score() float64 {
	score := []float64{b.random.NormFloat64(), float64(b.random.Int32()), math.Inf(1), 1e300}[b.random.IntN(4)]
	b.parts = append(b.parts, fmt.Sprint("score:", score))
	return score
}

// expiry is 0 for none.
func (b *keyBuilder) expiry() int64 {
	if b.random.IntN(2) == 0 {
		return 0
	}
	unixMs := 1000 + b.random.Int64N(1<<47)
	b.parts = append(b.parts, fmt.Sprint("expiry:", unixMs))
	return unixMs
}

// items draws a pack's items: for each element, one in each of roles.
func (b *keyBuilder) items(roles ...string) (items []string) {
	for range 1 + b.random.IntN(12) {
		b.elements++
		for _, role := range roles {
			switch role {
			case "score":
				items = append(items, strings.ToLower(strings.TrimPrefix(fmt.Sprint(b.score()), "+")))
			case "expiry":
				items = append(items, fmt.Sprint(b.expiry()))
			default:
				items = append(items, b.text(role))
			}
		}
	}
	return items
}

// counted is n×(element).
func (b *keyBuilder) counted(element func() string) string {
	n := 1 + b.random.IntN(6)
	text := count(n)
	for range n {
		text += element()
	}
	return text
}

func (b *keyBuilder) element(role string) string {
	b.elements++
	return b.stored(b.text(role))
}

func (b *keyBuilder) stream() string {
	var ms uint64
	nodes := b.counted(func() string {
		ms += 100
		shared := randomText(b.random)
		items, live := []string{"", "", "1", shared, "0"}, 0
		const entries = 4
		for i := range entries {
			before, flags := len(b.parts), b.random.IntN(4)
			b.parts = append(b.parts, fmt.Sprintf("id:%d-%d", ms+uint64(i), 9-i))
			items = append(items, strconv.Itoa(flags), strconv.Itoa(i), strconv.Itoa(-i))
			if flags&2 != 0 {
				b.parts = append(b.parts, "f:"+shared)
				items = append(items, b.text("v"), "4")
			} else {
				items = append(items, "2", b.text("f"), b.text("v"), b.text("f"), b.text("v"), "8")
			}
			if flags&1 != 0 {
				b.parts = b.parts[:before]
			} else {
				live++
			}
		}
		b.elements += live
		items[0], items[1] = strconv.Itoa(live), strconv.Itoa(entries-live)
		return S(streamID(ms, 9)) + b.stored(listpack(items...))
	})
	return nodes + count(b.elements) + L(ms+99, 0, 0)
}

var valueBuilders = map[byte]func(*keyBuilder) string{
	0: func(b *keyBuilder) string {
		text := b.text("v")
		b.elements = len(text)
		return b.stored(text)
	},
	1: func(b *keyBuilder) string { return b.counted(func() string { return b.element("v") }) },
	2: func(b *keyBuilder) string { return b.counted(func() string { return b.element("m") }) },
	4: func(b *keyBuilder) string {
		return b.counted(func() string { return b.element("f") + b.stored(b.text("v")) })
	},
	5: func(b *keyBuilder) string {
		return b.counted(func() string { return b.element("m") + float(b.score()) })
	},
	9:  func(b *keyBuilder) string { return b.stored(zipmap(b.items("f", "v")...)) },
	10: func(b *keyBuilder) string { return b.stored(ziplist(b.items("v")...)) },
	12: func(b *keyBuilder) string { return b.stored(ziplist(b.items("m", "score")...)) },
	13: func(b *keyBuilder) string { return b.stored(ziplist(b.items("f", "v")...)) },
	14: func(b *keyBuilder) string {
		return b.counted(func() string { return b.stored(ziplist(b.items("v")...)) })
	},
	15: (*keyBuilder).stream,
	16: func(b *keyBuilder) string { return b.stored(listpack(b.items("f", "v")...)) },
	17: func(b *keyBuilder) string { return b.stored(listpack(b.items("m", "score")...)) },
	18: func(b *keyBuilder) string {
		return b.counted(func() string { return L(2) + b.stored(listpack(b.items("v")...)) })
	},
	20: func(b *keyBuilder) string { return b.stored(listpack(b.items("m")...)) },
	24: func(b *keyBuilder) string {
		return T(1000) + b.counted(func() string {
			pair := b.element("f") + b.stored(b.text("v"))
			return L(uint64(max(b.expiry()-999, 0))) + pair
		})
	},
	25: func(b *keyBuilder) string { return T(0) + b.stored(listpack(b.items("f", "v", "expiry")...)) },
}

func randomKey(random *rand.Rand) builtKey {
	for {
		typ := byte(random.IntN(32))
		if value := valueBuilders[typ]; value != nil {
			b := keyBuilder{builtKey{name: randomText(random)}, random}
			b.record = op(typ) + b.stored(b.name) + value(&b)
			return b.builtKey
		}
	}
}

func randomKeys(seed uint64, n int) (built []builtKey, records []string) {
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range n {
		built = append(built, randomKey(random))
		records = append(records, built[i].record)
	}
	return built, records
}

func TestExportsWhatWasBuilt(t *testing.T) {
	for seed := range uint64(5) {
		built, records := randomKeys(seed, 1000)
		keys := read(t, dump(redis8, records...))
		if len(keys) != len(built) {
			t.Fatalf("seed %d: got %d keys, want %d", seed, len(keys), len(built))
		}
		for i, want := range built {
			if k := keys[i]; string(k.Key) != want.name || k.Elements != int64(want.elements) || !slices.Equal(k.parts, want.parts) {
				t.Fatalf("seed %d, type %d: got %.30q with %d elements %.30q, want %.30q with %d elements %.30q",
					seed, k.RDBType, k.Key, k.Elements, k.parts, want.name, want.elements, want.parts)
			}
		}
	}
}
