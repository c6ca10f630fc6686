package parquet

import (
	pq "github.com/parquet-go/parquet-go"

	"github.com/rdblens/rdblens/report"
)

func newSchema(columns []report.Column, constants []Constant) *pq.Schema {
	var root orderedGroup
	for _, c := range columns {
		root.add(c.Name(), node(c))
	}
	for _, c := range constants {
		root.add(c.Name, pq.Encoded(pq.String(), &pq.RLEDictionary))
	}
	return pq.NewSchema("keys", root)
}

func node(c report.Column) pq.Node {
	n := pq.Int(64)
	switch c.Kind() {
	case report.Text:
		n = pq.String()
	case report.Time:
		n = pq.Timestamp(pq.Millisecond)
	}
	if c == report.Key || c == report.Expiry || c == report.ExpiryMs { // these seldom repeat
		n = pq.Encoded(n, &pq.Plain)
	} else {
		n = pq.Encoded(n, &pq.RLEDictionary)
	}
	if c.Nullable() {
		return pq.Optional(n)
	}
	return n
}

// An orderedGroup keeps its fields in the order given, where a Group sorts them by name.
type orderedGroup struct {
	pq.Group
	fields []pq.Field
}

func (g *orderedGroup) add(name string, n pq.Node) {
	g.fields = append(g.fields, pq.Group{name: n}.Fields()...)
}

func (g orderedGroup) Fields() []pq.Field { return g.fields }
