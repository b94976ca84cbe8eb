! The argument chooses a false directive. With none, all are true.
program assertions
  implicit none
  interface
    pure integer function rank_if(wanted) bind(c)
      logical, value :: wanted
    end function
  end interface
  integer :: i, j, fault, back, index(12)
  real :: a(12), b(12), c(12), work(3), t, total
  character(8) :: text
!HPF$ DISTRIBUTE a(BLOCK)
!HPF$ ALIGN (i) WITH a(i) :: b, index
!HPF$ DISTRIBUTE c(CYCLIC)
!HPF$ SHADOW b(1)
  call get_command_argument(1, text)
  read (text, '(i8)') fault
  forall (i = 1:12) index(i) = 13 - i
  a = 1; b = 2; c = 3; t = 0; total = 0
  back = merge(1, 6, fault == 1)
  if (fault == 2) index(9) = 10

!HPF$ INDEPENDENT                                         ! recurrence
  do i = 7, 12
    a(i) = a(i-back) + 1
  end do
!HPF$ INDEPENDENT                                         ! scatter
  do i = 1, 12
    b(index(i)) = i
  end do
!HPF$ INDEPENDENT, REDUCTION(total)                       ! scalar
  do i = 1, 12
    if (fault /= 3 .or. i == 1) t = b(i)
    do j = 1, 3
      work(j) = t * j
    end do
    a(i) = sum(work)
    total = total + t
  end do
!HPF$ INDEPENDENT                                         ! forall
  forall (i = 1:6) b(i) = b(i+back)

!HPF$ REFLECT b
  if (fault == 4) b = b + 1
  do i = 2, 11
!HPF$ ON HOME(a(i)), LOCAL BEGIN
    a(i) = b(i-1) + b(i+1)                                ! stale
    if (fault == 5) a(i) = b(min(i+2, 12))                ! far
!HPF$ END ON
  end do
!HPF$ INDEPENDENT, ON HOME(a(i)), RESIDENT(b, c)
  do i = 1, 12
    a(i) = a(i) + b(i)
    if (fault == 6) a(i) = c(i)                           ! elsewhere
  end do
  do i = 1, 12
!HPF$ ON EXT_HOME(b(i))
    b(i) = i
  end do
  do i = 2, 12
!HPF$ ON HOME(a(i)), LOCAL(b)
    a(i) = a(i) + b(i-1) + c(i)
  end do
  j = rank_if(fault == 7)                                 ! differs
  print '(2f8.1,i2)', sum(a), total, j
end program
