# Completion for PowerShell: dot-source this file in your profile. The program itself knows its commands,
# options and runs. When nothing is offered here, PowerShell offers files.

Register-ArgumentCompleter -Native -CommandName buildsitter, buildsitter.exe -ScriptBlock {
    param($partial, $command, $cursor)
    $earlier = @($command.CommandElements | Select-Object -Skip 1 |
        Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { $_.Extent.Text })
    $answer = @(& $command.GetCommandName() __complete ":$partial" @earlier)
    $answer | Select-Object -Skip 1 | ForEach-Object {
        [System.Management.Automation.CompletionResult]::new($_, $_, 'ParameterValue', $_)
    }
    if ($answer[0] -eq 'files') {
        [System.Management.Automation.CompletionCompleters]::CompleteFilename($partial)
    }
}
