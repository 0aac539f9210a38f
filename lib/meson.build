subdir('src')
subdir('lab')
subdir('cli')
subdir('training')
