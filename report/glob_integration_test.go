//go:build integration

package report

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gomodule/redigo/redis"

	"github.com/rdblens/rdblens/fixtures/server"
)

func TestGlobsMatchAsAServerDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	text := func(alphabet string, longest int) string {
		b := make([]byte, 1+random.IntN(longest))
		for i := range b {
			b[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(b)
	}
	s := server.New(t, "redis-8.8.0", server.Options{})
	var keys []string
	for range 400 {
		keys = append(keys, text(`abc[]^-\*`, 3))
		s.Queue("SET", keys[len(keys)-1], 1)
	}
	if err := s.Wait(); err != nil {
		t.Fatal(err)
	}
	for range 5000 {
		pattern := text(`abc**?[[]]^-\`, 7)
		matched, err := redis.Strings(s.Do("KEYS", pattern))
		if err != nil {
			t.Fatal(err)
		}
		glob := NewGlob(pattern)
		for _, key := range keys {
			if got := glob.Match([]byte(key)); got != slices.Contains(matched, key) {
				t.Fatalf("%s on %s gives %t, unlike the server", pattern, key, got)
			}
		}
	}
}
