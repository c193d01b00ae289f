<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.manual_slop.ManualSlop</id>
  <name>Manual Slop</name>
  <summary>Code with AI under your control</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      A workbench for coding with AI. You see exactly what the model is sent, nothing changes without your approval,
      and what you approved can be undone.
    </p>
  </description>
  <launchable type="desktop-id">manual-slop.desktop</launchable>
  <provides>
    <binary>manual-slop</binary>
    <binary>mslop</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
