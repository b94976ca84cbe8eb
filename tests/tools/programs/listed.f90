! One of each fate. </script><script>document.title = "broken"</script> & <b>not bold</b>
program listed
  implicit none
  integer, parameter :: n = 24
  real(8) :: u(3,n,n), a(n,n), b(n,n), c(n,n), line(n), table(100), s, t
  integer :: i, j, m, index(100)
!HPF$ DISTRIBUTE a(BLOCK,BLOCK)
!HPF$ ALIGN (i,j) WITH a(i,j) :: b
!HPF$ ALIGN u(*,i,j) WITH a(i,j)
!HPF$ DISTRIBUTE c(*,CYCLIC(2))
  a = 1; u = 2; a(1,1) = 0
  do j = 2, n - 1                                         ! stencil
    do i = 1, n                                           ! vector
      b(i,j) = a(i,j-1) + a(i,j+1)                        ! neighbours
    end do
  end do
  call scale(b, n)                                        ! call
  do j = 1, n                                             ! lines
    line(1) = 1
    do i = 2, n                                           ! sweep
      line(i) = line(i-1) / 2
      do m = 1, 3                                         ! components
        u(m,i,j) = u(m,i-1,j) * line(i)
      end do
    end do
  end do
  s = sum(u)                                              ! sum
  c = b                                                   ! remap
  do i = 1, 100                                           ! table
    table(i) = i
    index(i) = 101 - i
  end do
  do i = 1, 100                                           ! scatter
    table(index(i)) = table(i) + 1                        ! indirect
  end do
  do i = 1, n                                             ! noisy
    call random_number(t)
    a(i,2) = t
  end do
  call flatten(c)                                         ! copy
  print *, s, table(1), a(1,1) > 1, c(2,2)                ! print
end program

subroutine scale(x, k)
  integer :: k, p, q
  real(8) :: x(k,k)
  do q = 2, k - 1                                         ! fused
    do p = 1, k
      x(p,q) = 2 * x(p,q)
    end do
  end do
end subroutine

subroutine flatten(y)
  real(8) :: y(576)
  y(26) = 5
end subroutine
