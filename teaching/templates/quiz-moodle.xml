<?xml version="1.0" encoding="UTF-8"?>
{# Moodle draws a random question from a category, so each question has a category of variants.
   In a category path, "//" is a literal slash. Rendered text escapes ">", so it has no "]]>". #}
{% macro render_field(text) %}<text><![CDATA[{{ render_text(text) | safe }}]]></text>{% endmacro %}
<quiz>
{% for variants in variant_groups %}
  <question type="category">
    <category><text>$course$/top/{{ title | replace("/", "//") }} /Question {{ loop.index }}</text></category>
  </question>
{% for variant in variants %}
  <question type="multichoice">
    <name><text>{{ variant.name }}, variant {{ loop.index }}</text></name>
    <questiontext format="html">{{ render_field(variant.text) }}</questiontext>
    <defaultgrade>1</defaultgrade>
    <single>true</single>
    <shuffleanswers>true</shuffleanswers>
    <answernumbering>ABCD</answernumbering>
{% for letter, option in variant.options.items() %}
    <answer fraction="{{ 100 if letter == variant.correct_letter else 0 }}" format="html">
      {{ render_field(option.text) }}
      <feedback format="html">{{ render_field(option.feedback) }}</feedback>
    </answer>
{% endfor %}
  </question>
{% endfor %}
{% endfor %}
</quiz>
