package memory

// AddTemplateValue adds a value of n bytes to a hash in the template-array encoding.
func (m *Model) AddTemplateValue(t *Tally, n int64) { t.add(m.separate(n)) }

// TemplateArray estimates a hash that points to its template and to each of its
// values. The template, which holds the field names, is left out.
func (m *Model) TemplateArray(k Key, t *Tally) Size {
	return m.head(k).plus(m.allocation(m.pointer * (1 + t.count))).plus(t.elements)
}
