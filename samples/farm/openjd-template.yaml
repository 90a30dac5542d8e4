# Draws a shot as an Open Job Description job, one shard a task.
#   openjd run openjd-template.yaml --step Ink -p InputFolder=renders -p OutputFolder=ink -p Frames=1001-1100
specificationVersion: jobtemplate-2023-09
name: exrink
parameterDefinitions:
  - {name: InputFolder, type: PATH, objectType: DIRECTORY, dataFlow: IN}
  - {name: OutputFolder, type: PATH, objectType: DIRECTORY, dataFlow: OUT}
  - {name: Sequence, type: STRING, default: "shot.####.exr"}
  - {name: Frames, type: STRING}
  - {name: Look, type: STRING, default: toon}
  - {name: Shards, type: INT, default: 5, minValue: 1}
steps:
  - name: Ink
    parameterSpace:
      taskParameterDefinitions:
        - {name: Shard, type: INT, range: "1-{{Param.Shards}}"}
    script:
      actions:
        onRun:
          command: exrink
          args:
            - draw
            - "{{Param.InputFolder}}/{{Param.Sequence}}"
            - "--output={{Param.OutputFolder}}/{{Param.Sequence}}"
            - "--look={{Param.Look}}"
            - "--frames={{Param.Frames}}"
            - "--shard={{Task.Param.Shard}}/{{Param.Shards}}"
            - --skip-existing
            - --progress=openjd
          # SIGTERM first, on which exrink removes its unfinished files.
          cancelation: {mode: NOTIFY_THEN_TERMINATE, notifyPeriodInSeconds: 5}
