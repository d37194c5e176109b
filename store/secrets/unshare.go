package secrets

import "reflect"

// unshare replaces each pointer, list and map that a walker can reach from a settable value with a copy.
func unshare(value reflect.Value) {
	if value.IsZero() {
		return
	}
	switch value.Kind() {
	case reflect.Pointer:
		value.Set(unshared(value.Elem()).Addr())
	case reflect.Interface:
		value.Set(unshared(value.Elem()))
	case reflect.Struct:
		for i := range value.NumField() {
			if reachable(value, i) {
				unshare(value.Field(i))
			}
		}
	case reflect.Slice:
		list := reflect.MakeSlice(value.Type(), value.Len(), value.Len())
		reflect.Copy(list, value)
		value.Set(list)
		fallthrough
	case reflect.Array:
		for i := range value.Len() {
			unshare(value.Index(i))
		}
	case reflect.Map:
		table := reflect.MakeMapWithSize(value.Type(), value.Len())
		for key, entry := range value.Seq2() {
			table.SetMapIndex(key, unshared(entry))
		}
		value.Set(table)
	}
}

func unshared(value reflect.Value) reflect.Value {
	copied := settable(value)
	unshare(copied)
	return copied
}
