// Shows by reflection what the package's classes hold, for test_csharp.py to hold against the
// protos.

using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using Skulk;

static class Mirror
{
    // {"type": NAME, "text": JSON} -> the fields of a copy by their C# names, and as it is written.
    public static string Read(object given)
    {
        Type type = Type.GetType("Skulk." + JsonParser.Member(given, "type"), true);
        var parse = (Func<string, Message>)Delegate.CreateDelegate(
            typeof(Func<string, Message>),
            typeof(Message).GetMethod("FromJson").MakeGenericMethod(type));
        Message original = parse((string)JsonParser.Member(given, "text"));
        Message copy = Fields.Copy(original);
        Wreck(original);
        return $"\"fields\":{Show(copy)},\"written\":{copy.ToJson()}";
    }

    public static string Enums() => string.Join(",",
        from type in typeof(Message).Assembly.GetExportedTypes()
        where type.IsEnum
        select $"\"{type.Name}\":" + Braced(
            Enum.GetNames(type).Select(name => $"\"{name}\":{(int)Enum.Parse(type, name)}")));

    static string Show(object value)
    {
        if (value == null) return "null";
        if (value is string) return Driver.Quoted((string)value);
        if (value is bool) return (bool)value ? "true" : "false";
        if (value is Enum) return ((Enum)value).ToString("D");
        if (value is Message)
        {
            return Braced(FieldsOf(value).Select(f => $"\"{f.Name}\":{Show(f.GetValue(value))}"));
        }
        var map = value as IDictionary;
        if (map != null)
        {
            return Braced(map.Keys.Cast<object>().Select(key => $"{Show(key)}:{Show(map[key])}"));
        }
        var list = value as IList;
        if (list != null) return "[" + string.Join(",", list.Cast<object>().Select(Show)) + "]";
        return ((IFormattable)value).ToString("G20", CultureInfo.InvariantCulture);
    }

    // Whatever a copy shared with its original would show this.
    static void Wreck(object value)
    {
        var items = (value as IDictionary)?.Values ?? value as IList ?? (ICollection)new object[0];
        foreach (object item in items) Wreck(item);
        (value as IDictionary)?.Clear();
        (value as IList)?.Clear();
        foreach (FieldInfo field in value is Message ? FieldsOf(value) : new FieldInfo[0])
        {
            Wreck(field.GetValue(value));
            field.SetValue(value, null);
        }
    }

    static FieldInfo[] FieldsOf(object message) => message.GetType().GetFields(
        BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic);

    static string Braced(IEnumerable<string> members) => "{" + string.Join(",", members) + "}";
}
