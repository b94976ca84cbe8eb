! Variables that fit neither on the stack nor within 2 GiB, and an allocation that cannot succeed.
! PROCS: 1
! OUTPUT: 3 6 10 T F
program large
  implicit none
  integer(1) :: first(1500000000), second(50000, 50000)
  integer(8), allocatable :: impossible(:, :, :)
  integer :: n, status

  n = 50000 + command_argument_count()
  first(n*30000) = 1
  second(n, n) = 2
  allocate (impossible(huge(n), huge(n), huge(n)), stat=status)
  print '(3(i0,1x),l1,1x,l1)', first(1500000000) + second(50000, 50000), automatic(n*1000), &
       deep(4), status /= 0, allocated(impossible)
contains
  integer function automatic(m)
    integer :: m
    integer :: work(m)
    work(1) = 2
    work(m) = 4
    automatic = work(1) + work(m)
  end function

  recursive integer function deep(level) result(total)
    integer :: level
    integer :: work(5000000)
    work(level*n) = level
    total = 0
    if (level > 1) total = deep(level - 1)
    total = total + work(level*n)
  end function
end program
