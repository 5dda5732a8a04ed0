<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<a:theme xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" name="GBDT Lab">
  <a:themeElements>
    <a:clrScheme name="GBDT Lab">
      {% for name, colour in colours.items() %}
      <a:{{ name }}><a:srgbClr val="{{ colour[1:]|upper }}"/></a:{{ name }}>
      {% endfor %}
    </a:clrScheme>
    <a:fontScheme name="GBDT Lab">
      {% for role in ("majorFont", "minorFont") %}
      <a:{{ role }}>
        <a:latin typeface="Arial"/><a:ea typeface=""/><a:cs typeface=""/>
        <a:font script="Hans" typeface="Microsoft YaHei"/><a:font script="Hant" typeface="Microsoft JhengHei"/>
      </a:{{ role }}>
      {% endfor %}
    </a:fontScheme>
    {% set fill = '<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>'|safe %}
    <a:fmtScheme name="GBDT Lab">
      <a:fillStyleLst>{{ fill }}{{ fill }}{{ fill }}</a:fillStyleLst>
      <a:lnStyleLst>{% for _ in range(3) %}<a:ln w="12700">{{ fill }}</a:ln>{% endfor %}</a:lnStyleLst>
      <a:effectStyleLst>{% for _ in range(3) %}<a:effectStyle><a:effectLst/></a:effectStyle>{% endfor %}</a:effectStyleLst>
      <a:bgFillStyleLst>{{ fill }}{{ fill }}{{ fill }}</a:bgFillStyleLst>
    </a:fmtScheme>
  </a:themeElements>
</a:theme>
