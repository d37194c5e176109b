package schemas

import (
	"reflect"
	"strings"
)

// FillEmptyLists turns the nil lists of the struct that result points to into empty ones: null would break its schema.
// A list that is tagged omitzero stays nil, since its absence means something else than an empty one.
func FillEmptyLists(result any) { fillEmptyLists(reflect.Indirect(reflect.ValueOf(result))) }

func fillEmptyLists(value reflect.Value) {
	switch {
	case !value.CanSet():
	case value.Kind() == reflect.Struct:
		for i := range value.NumField() {
			if !strings.HasSuffix(value.Type().Field(i).Tag.Get("json"), ",omitzero") {
				fillEmptyLists(value.Field(i))
			}
		}
	case value.Kind() == reflect.Slice && value.IsNil() && value.Type().Elem().Kind() != reflect.Uint8:
		value.Set(reflect.MakeSlice(value.Type(), 0, 0))
	}
}
