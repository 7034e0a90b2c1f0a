# Parses each text in a JSON array, and writes down the commands in it. No text is run.
using namespace System.Management.Automation.Language
param([string]$InputFile, [string]$OutputFile)
$ErrorActionPreference = 'Stop'

# ConvertFrom-Json would turn a text that looks like a date into one.
$texts = [System.Text.Json.JsonSerializer]::Deserialize([IO.File]::ReadAllText($InputFile), [string[]])

$results = foreach ($text in $texts) {
    $errors = $null
    $tree = [Parser]::ParseInput($text, [ref]$null, [ref]$errors)
    $commands = foreach ($command in $tree.FindAll({ $args[0] -is [CommandAst] }, $true)) {
        $words = foreach ($element in $command.CommandElements) {
            $value = if ($element -is [StringConstantExpressionAst]) { $element.Value } else { $null }
            @{ start = $element.Extent.StartOffset; text = $element.Extent.Text; value = $value }
        }
        @{ words = @($words) }
    }
    @{ isValid = $errors.Count -eq 0; commands = @($commands) }
}
[IO.File]::WriteAllText($OutputFile, (ConvertTo-Json @($results) -Depth 6 -Compress))
